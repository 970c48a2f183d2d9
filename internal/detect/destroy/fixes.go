package destroy

import (
	"cmp"
	"context"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// fixesAndAdvice returns the fixes that keep every member, the recommended fix first, and advice in sentences.
func (g group) fixesAndAdvice(ctx context.Context) (fixes []fix.Fix, advice []string) {
	head := g.members[0]
	switch origin := head.Origins[0]; origin.Kind {
	case detect.OriginDeferred:
		fixes = applyFirst(head.Origins)
		advice = append(advice,
			"To stop this from happening again, pass the value in as a variable, or remove the depends_on.")
	case detect.OriginTaint:
		if object := g.pass.State.Object(origin.Address); object != nil && object.Tainted {
			fixes = []fix.Fix{{
				Kind: fix.KindUntaint, Risk: fix.Review, Title: "Keep " + origin.Address.String() + " as it is",
				Steps: []fix.Step{fix.Untaint{Address: origin.Address}},
			}}
		}
	case detect.OriginValue:
		if edit, err := g.putBack(ctx); err == nil {
			fixes = []fix.Fix{edit}
		} else if g.severity() > detect.Info && origin.Source.Kind == eval.FromLiteral {
			advice = append(advice, "To keep the object, put the value back by hand: "+err.Error()+".")
		}
		if g.severity() > detect.Info && len(head.Forcing) > 0 && len(origin.Chain) == 1 && !head.Importing {
			advice = append(advice,
				"If nobody changed the value, the state may have a default that an import filled in.")
		}
	case detect.OriginRemoved:
		if g.severity() > detect.Info {
			advice = append(advice, "To keep the object and stop managing it, use a removed block with destroy = "+
				"false. If it was renamed, add a moved block.")
		}
	default:
	}
	if ignore, ok := g.ignore(); ok {
		fixes = append(fixes, ignore)
	}
	return fixes, advice
}

// protected lists what a fix must keep in the next plan.
func (g group) protected() []addrs.Address {
	return lists.Map(g.members, func(m member) addrs.Address { return m.Address })
}

// putBack gives each origin's literal its old value.
func (g group) putBack(ctx context.Context) (fix.Fix, error) {
	offered := fix.Fix{Kind: fix.KindEdit, Risk: fix.Review}
	var places []string
	var origins []detect.Origin
	for _, m := range g.members {
		origins = append(origins, m.Origins...)
	}
	shared := false
	for _, alike := range lists.GroupBy(origins, func(o detect.Origin) string { return o.Key }) {
		// The old value of the literal can be derived from some members, but not from all.
		source := alike[max(0, slices.IndexFunc(alike, func(o detect.Origin) bool {
			return !o.Source.Old.HasUnknown()
		}))].Source
		edit, err := g.pass.PutBack(source)
		if err != nil {
			return offered, err
		}
		offered.Steps, places = append(offered.Steps, edit), append(places, source.Location.String())
		shared = shared || !g.pass.IsInOwnVarFile(source)
	}
	offered.Title = "Put the old value back at " + words.And(places)
	offered.Steps = g.protecting(offered.Steps)
	if shared {
		destructions := lists.Map(g.members, func(m member) detect.Destruction { return m.Destruction })
		if other := g.pass.UnlikeElsewhere(ctx, destructions); other != "" {
			offered.Objection = "the edit would also affect " + other + ", which may need the new value; " +
				"make the edit by hand, with a variable that differs between the environments"
		}
	}
	return offered, nil
}

// protecting sets Protects on the last edit, so that the proof checks that no member is destroyed.
func (g group) protecting(steps []fix.Step) []fix.Step {
	if last, ok := steps[len(steps)-1].(fix.Edit); ok {
		last.Protects = g.protected()
		steps[len(steps)-1] = last
	}
	return steps
}

// ignore adds the forcing attributes to ignore_changes in the blocks that the cause affects directly. Ignoring a
// value that comes from a replaced object would leave a reference to an object that no longer exists.
func (g group) ignore() (fix.Fix, bool) {
	first := lists.Where(g.members, func(m member) bool {
		return !slices.ContainsFunc(m.Origins, func(o detect.Origin) bool { return o.Indirect })
	})
	var steps []fix.Step
	var entries []string
	suffix := ""
	for _, alike := range lists.GroupBy(first,
		func(m member) addrs.Location { return g.pass.Config.Location(m.Address) }) {
		edit := g.pass.EditBlock(alike[0].Address)
		for _, m := range alike {
			for _, path := range m.Forcing {
				edit.Ignore(m.Before(), path)
			}
		}
		edits, err := edit.Steps()
		if err != nil || len(edits) == 0 {
			return fix.Fix{}, false
		}
		steps, entries, suffix = append(steps, edits...), append(entries, edit.Ignored()...),
			cmp.Or(suffix, edit.Reach.TitleSuffix())
	}
	if len(steps) == 0 {
		return fix.Fix{}, false
	}
	slices.Sort(entries)
	title := "Keep it as it is, and ignore changes to " + words.Few(slices.Compact(entries), detect.MaxListed) + suffix
	return fix.Fix{Kind: fix.KindIgnore, Risk: fix.Review, Title: title, Steps: g.protecting(steps)}, true
}

// applyFirst returns the fix that applies the changes that the data sources wait for, unless
// one of them destroys something.
func applyFirst(origins []detect.Origin) []fix.Fix {
	apply := fix.Apply{Upstream: true}
	var names []string
	for _, origin := range origins {
		for _, change := range origin.Pending {
			if change.Action != tfplan.Create && change.Action != tfplan.Update {
				return nil
			}
			if !slices.Contains(names, change.Address.String()) {
				names = append(names, change.Address.String())
				apply.Intents = append(apply.Intents, detect.AsPlanned(change))
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	title := "Apply " + words.Few(names, 3) + " first, so that the value is known"
	return []fix.Fix{{Kind: fix.KindApply, Risk: fix.Review, Title: title, Steps: []fix.Step{apply}}}
}
