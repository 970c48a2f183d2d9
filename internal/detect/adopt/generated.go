package adopt

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// generatedInputs returns the arguments that prevented the search for a create because they contain a random
// value, such as the suffix of a name.
func (b classifier) generatedInputs(s *plannedCreate) []input {
	if !errors.Is(b.classify(s).reason, detect.ErrAfterApply) {
		return nil
	}
	return lists.Where(s.awaited(), func(in input) bool {
		change := b.Plan.Change(in.from)
		return change != nil && change.Action == tfplan.Create && path.Base(change.Provider) == "random"
	})
}

// lostNames reports each lost random value that objects are named after. Without that value the apply
// succeeds, but creates all those objects a second time. A lost secret has a separate finding.
func (b classifier) lostNames(reported []detect.Finding, stateLost, undecided bool) []detect.Finding {
	var sources []addrs.Address
	named := map[addrs.Address][]addrs.Address{}
	for _, s := range b.creates {
		for _, in := range b.generatedInputs(s) {
			sources, named[in.from] = append(sources, in.from), append(named[in.from], s.addr)
		}
	}
	unreported := lists.Where(lists.Distinct(sources), func(source addrs.Address) bool {
		return !b.Covered(source) && (stateLost || undecided || b.hasCandidates(source)) &&
			!slices.ContainsFunc(reported, func(f detect.Finding) bool { return f.Address == source })
	})
	return lists.Map(unreported, func(source addrs.Address) detect.Finding {
		f := b.lostName(source, lists.Distinct(named[source]), stateLost)
		if undecided { // --adopt says that objects are expected, and nothing has shown otherwise
			f.Severity = detect.Error
			f.Evidence = append(f.Evidence, "the state is empty, and no planned create was found or shown to be new")
		}
		return f
	})
}

// hasCandidates reports whether existing objects fit a lost value, although it was not recovered.
func (b classifier) hasCandidates(source addrs.Address) bool {
	return b.disproved[source] != nil || errors.Is(b.unrecovered[source], errSeveralValues)
}

func (b classifier) lostName(source addrs.Address, named []addrs.Address, stateLost bool) detect.Finding {
	f := detect.Finding{
		Address: source, Title: "Random value lost with the state", Severity: detect.Error,
		Summary: fmt.Sprintf("the value of %s was lost with the state, so apply will create %s a second time, "+
			"with a new value", source, words.Count(len(named), "object")),
		Evidence: []string{
			"the plan creates it", stateLostEvidence,
			"these objects cannot be found without the value: " + words.Few(words.Of(named), detect.MaxListed),
		},
		Sides:  detect.Sides{Config: "declared", State: "missing"},
		Advice: "To keep the old objects, restore an earlier state: `tfrepair versions` lists them. If there is none, ",
	}
	if !stateLost {
		f.Severity, f.Title = detect.Warning, "Random value may be lost"
		f.Summary = fmt.Sprintf("existing objects may be named after an earlier value of %s; if so, apply will "+
			"create %s a second time", source, words.Count(len(named), "object"))
		f.Evidence = slices.Delete(f.Evidence, 1, 2)
	}
	f.Evidence = append(f.Evidence, b.whyNotRecovered(source)...)
	if !b.CanImport(source.Type) {
		f.Advice += "read the old value from an object's name, and write it in the configuration in place of " +
			source.String() + "."
	} else {
		f.Advice += "read the old value from an object's name, and import it in the provider's format: " +
			fix.Shell(b.Engine.Command(), "import", source.String(), "VALUE")
	}
	f.Advice += "\nThen run tfrepair with --adopt again. If the objects are new, apply."
	return f
}
