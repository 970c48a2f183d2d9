package reference

import (
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// A reader is one place where another scanned root takes an output of this one.
type reader struct {
	root string
	eval.OutputRead
}

// removedOutputs warns of each output that the plan removes and another scanned root reads.
func removedOutputs(pass *detect.Pass) []detect.Finding {
	// A failed plan lacks the values of the outputs that it did not reach.
	if len(pass.Others) == 0 || pass.Plan.Failed() {
		return nil
	}
	removed := lists.Where(pass.Plan.Outputs, tfplan.OutputChange.Removes)
	if len(removed) == 0 {
		return nil
	}
	var findings []detect.Finding
	all := readersOf(pass)
	for _, output := range removed {
		readers := lists.Where(all, func(r reader) bool { return r.Output == output.Name })
		if len(readers) == 0 {
			continue
		}
		roots := slices.Compact(lists.Map(readers, func(r reader) string { return "the root " + r.root }))
		f := detect.Finding{
			Subject: "output." + output.Name, Severity: detect.Warning, Title: "Output still read",
			Summary: fmt.Sprintf("the plan removes the output %s, which is read by %s",
				output.Name, words.Few(roots, detect.MaxListed)),
			Evidence: detect.Listed(readers, func(r reader) string {
				return fmt.Sprintf("the root %s uses it at %s, through %s", r.root, r.Location, r.Data)
			}),
			Sides: detect.Sides{Config: "absent", State: "present"},
			Advice: "Keep the output until no other root reads it. After this apply, the plans of those roots fail, " +
				"or use a fallback value if they have one.",
		}
		if block := pass.Config.Root.Outputs[output.Name]; block != nil {
			f.Location, f.Sides.Config = block.Location, "no value"
		}
		findings = append(findings, f)
	}
	return findings
}

func readersOf(pass *detect.Pass) []reader {
	var readers []reader
	for _, other := range pass.Others {
		if other.Files == nil {
			continue
		}
		for _, read := range other.Files.OutputReads() {
			if source, known := sourceOf(other.Files, read.Data); known && source.is(pass.Place()) {
				readers = append(readers, reader{other.Name, read})
			}
		}
	}
	return readers
}
