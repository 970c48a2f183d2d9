package vault

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

func findAtRisk(ctx context.Context, s *scan, r *resource) {
	// An audit device holds no data: its log is stored elsewhere.
	if r.change == nil || !r.change.Action.Destroys() || r.table == vaultapi.Audit {
		return
	}
	if s.IsShared(r.addr) {
		return // resource-shared reports this mount, and its fix keeps the mount
	}
	// With an import block, a plan can destroy a mount that is not in the state yet.
	at := location{s.scopeOf(r.addr, r.change.Before()), r.storedPath(r.change.Before())}
	t, ok := s.table(ctx, at.scope, r.table)
	if !ok {
		return
	}
	m, exists := t.at(at.path)
	if _, moved := t.movedTo(r); !exists || moved && r.does(tfplan.Replace) {
		return
	}
	contents := s.contents(ctx, at.scope, m)
	if contents.Empty() {
		s.SawEmpty(r.addr)
		return
	}
	verb, loss := "destroys", "any data in it"
	if r.does(tfplan.Replace) {
		verb = "replaces"
	}
	if contents.Holds() {
		loss = describeContents(contents)
	}
	why, asked := s.destroyReason(r)
	f := detect.Finding{
		Severity: detect.Error, Address: r.addr,
		Summary:  fmt.Sprintf("the plan %s %s, which loses %s", verb, name(m), loss),
		Evidence: append([]string{why}, contentsEvidence(contents)...),
		Sides:    detect.Sides{Config: "a new mount", State: name(m), Live: describe(m) + " with " + loss},
	}
	if r.does(tfplan.Delete) {
		f.Sides.Config = "no mount"
	} else if inside := s.storedInside(r); len(inside) > 0 {
		f.Evidence = append(f.Evidence, "these objects are lost with the mount, "+
			"even where the plan shows no change: "+and(words.Of(inside)))
	}
	switch successor := s.mountIndex(ctx).arriving[s.serverPath(ctx, at.scope, r.table, at.path)]; {
	case successor != nil && successor != r:
		f.Advice = fmt.Sprintf("The plan mounts %s at the same path. If both addresses are the same mount, remove %s "+
			"from the state and run tfrepair again, which then offers the import.", successor.addr, r.addr)
	case asked:
		f.Severity = detect.Warning
		if r.does(tfplan.Delete) {
			f.Advice = "To stop managing the mount and keep its data, remove it from the state instead."
		}
	case r.tainted():
		keep, err := s.keepTainted(ctx, r, m, contents)
		offerOrAdvise(&f, keep, err)
	case at.scope.Namespace == "" && slices.Contains(forcing(r.change), "namespace"):
		s.offerReimport(ctx, r, m, &f)
	case len(r.change.ReplacePaths) > 0:
		f.Advice = "If you want the replacement, copy the data out first, and then plan with -replace=" +
			r.addr.String() + "."
		keep, err := s.revertChanges(r, m)
		offerOrAdvise(&f, keep, err)
	}
	s.report(ctx, at.scope, f)
}

// offerReimport handles an entry that lacks its namespace. An import leaves such an
// entry unless the provider's environment names the namespace.
func (s *scan) offerReimport(ctx context.Context, r *resource, m vaultapi.Mount, f *detect.Finding) {
	f.Evidence = append(f.Evidence, "its state entry has no namespace, "+
		"which happens after an import without "+importNamespace)
	f.Advice = "If the mount was imported, remove it from the state and import it again with " + importNamespace + " " +
		"set to its namespace. If the namespace is new, copy the data there first: " +
		"a mount cannot be moved to another namespace."
	t, ok := s.table(ctx, r.planned.scope, r.table)
	if !ok || r.entry == nil || len(forcing(r.change)) > 1 {
		return
	}
	if there, _ := t.at(r.planned.path); there.Accessor == m.Accessor {
		var in importSet
		in.add(r.addr, r.importID(r.change.After(), m), r.entry)
		f.Fixes = []fix.Fix{{
			Kind: fix.KindImport, Risk: fix.Review, Title: "Import the mount again, with its " +
				"namespace", Basis: m.Accessor,
			Steps: in.steps(r.planned.scope),
		}}
	}
}

// offerOrAdvise gives a finding its fix or, if that was refused, the reason.
func offerOrAdvise(f *detect.Finding, offered fix.Fix, refusal error) {
	if refusal != nil {
		f.Advice = strings.TrimSpace(adviseOnRefusal(refusal) + " " + f.Advice)
		return
	}
	f.Fixes = []fix.Fix{offered}
}

// destroyReason says why the plan destroys a mount, and whether the user asked for that.
func (s *scan) destroyReason(r *resource) (why string, asked bool) {
	switch reason := r.change.Reason; {
	case r.does(tfplan.Delete) && s.Destroying:
		return "the plan was made with -destroy", true
	case r.change.Deposed != "":
		return "the mount is a deposed object, left by a replacement with create_before_destroy", false
	case r.does(tfplan.Delete) && s.Config.Resource(r.addr) != nil:
		return "the count, for_each or enabled of the resource or its module no longer includes this instance",
			s.Destruction(r.change).Asked
	case r.does(tfplan.Delete):
		return "the configuration no longer declares the resource", s.Destruction(r.change).Asked
	case reason == "replace_by_request":
		return "the plan was made with -replace", true
	case reason == "replace_because_tainted" || r.tainted():
		return "its state entry is tainted", false
	case reason == "replace_by_triggers":
		return "its replace_triggered_by refers to something that changes", false
	}
	return "the change to " + quoted(forcing(r.change)) + " cannot be made in place", false
}

// forcing lists the arguments whose change forces a replacement.
func forcing(change *tfplan.Change) []string {
	var arguments []string
	for _, path := range change.ReplacePaths {
		arguments = append(arguments, path[0])
	}
	slices.Sort(arguments)
	return slices.Compact(arguments)
}

// keepTainted returns the fix that keeps a tainted mount. The fix also writes the config that the failed
// apply did not write, because after the untaint no plan may show that the config is missing.
func (s *scan) keepTainted(
	ctx context.Context, r *resource, m vaultapi.Mount, contents vaultapi.Contents,
) (fix.Fix, error) {
	keep := fix.Fix{
		Kind: fix.KindUntaint, Risk: fix.Review, Title: "Untaint the mount, so that it is kept", Basis: m.Accessor,
		Steps: []fix.Step{fix.Untaint{Address: r.entry.Address}},
	}
	var write []fix.Step
	var unwritable error
	if r.config != "" && (contents.Config == vaultapi.ConfigMissing || r.writeOnly && !contents.Holds()) {
		write, unwritable = s.configWrite(ctx, r, r.stored.scope, m, r.change.After())
	}
	switch {
	case unwritable != nil:
		keep.Afterwards = "The mount still has no config. Write the config by hand, because " + unwritable.Error() + "."
	case len(write) > 0:
		keep.Kind, keep.Title = fix.KindFinish, "Untaint the mount and write its config"
		keep.Steps = append(keep.Steps, write...)
	case contents.Holds():
		keep.Risk = fix.Safe
	}
	// A taint hides any other reason for the replacement.
	hazards := s.replaceHazards(r, r.change.After(), m, false)
	before, after := r.change.Before().Get("type"), r.change.After().Get("type")
	if !detect.EquivalentUntyped(after, before) {
		hazards = append(hazards, differing("type", before))
	}
	if len(hazards) == 0 {
		return keep, nil
	}
	edit := s.hazardEdit(r.addr, hazards)
	steps, err := edit.Steps()
	keep.Kind, keep.Risk, keep.Steps = fix.KindEdit, fix.Review, append(steps, keep.Steps...)
	keep.Title += afterEditing + edit.Reach.TitleSuffix()
	return keep, err
}

// revertChanges returns the fix that reverts the changes which force a replacement.
func (s *scan) revertChanges(r *resource, m vaultapi.Mount) (fix.Fix, error) {
	var hazards []replaceHazard
	arguments := forcing(r.change)
	for _, argument := range arguments {
		kv, isKV := kvHazard(r.change.After(), m, true)
		switch before := r.change.Before().Get(argument); {
		case argument == "type" && isKV && before.Text() == "kv":
			hazards = append(hazards, kv)
		case detect.IsZeroUntyped(before) && before.Text() == "":
			hazards = append(hazards, replaceHazard{arguments: []string{argument}})
		default:
			hazards = append(hazards, differing(argument, before))
		}
	}
	edit := s.hazardEdit(r.addr, hazards)
	edit.Protects = []addrs.Address{r.addr}
	steps, err := edit.Steps()
	return fix.Fix{
		Kind: fix.KindEdit, Risk: fix.Review, Basis: m.Accessor, Steps: steps,
		Title: "Revert the change to " + quoted(arguments) + edit.Reach.TitleSuffix(),
	}, err
}
