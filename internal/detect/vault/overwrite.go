package vault

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

// allObjectCreates lists the changes that write an object, as the items of a rule.
func allObjectCreates(_ context.Context, pass *detect.Pass) []*tfplan.Change {
	if !canJudge(pass) {
		return nil
	}
	return (&scan{Pass: pass}).objectCreates()
}

// findUnreadTable reports a mount table that cannot be read. allPlannedObjects
// leaves out the changes that need that table.
func findUnreadTable(ctx context.Context, s *scan, change *tfplan.Change) {
	if k := objectKinds[change.Address.Type]; !k.isBuiltIn() {
		s.table(ctx, s.scopeOf(change.Address, change.After()), k.table)
	}
}

// allPlannedObjects lists the planned objects in address order, as the items of a rule.
func allPlannedObjects(ctx context.Context, pass *detect.Pass) []plannedObject {
	if !canJudge(pass) {
		return nil
	}
	all := slices.Concat(slices.Collect(maps.Values((&scan{Pass: pass}).plannedObjects(ctx)))...)
	slices.SortFunc(all, func(a, b plannedObject) int { return a.addr.Compare(b.addr) })
	return all
}

func findOverwrite(ctx context.Context, s *scan, c plannedObject) {
	owner := s.localOwner(ctx, c.scope, c.mount)
	if owner != nil && owner.change != nil && owner.change.Action.Destroys() {
		return // the mount is empty when the object is written
	}
	if c.adds && !c.replaces && s.Recovers() {
		return // resource-orphaned looks for the issuer that this resource created
	}
	if live, exists := s.probe(ctx, c); exists && (!s.Recovers() || !c.isCompletable(live)) {
		s.reportOverwrite(ctx, c, live)
	}
}

// isCompletable reports whether resource-orphaned can write the entry of an object that a plain import misreads. That
// rule needs an object which agrees with its block, also in the arguments that the block omits. It forms no ID from a
// sensitive value, and does not search in namespaces.
func (c plannedObject) isCompletable(live liveObject) bool {
	if !c.isMisread() {
		return false
	}
	omitsLiveValue := slices.ContainsFunc(c.values.Keys(), func(name string) bool {
		planned := c.values.Get(name)
		return (planned.IsNull() || planned.IsUnknown()) && !detect.IsZeroUntyped(live.data.Get(name))
	})
	hasID := !c.values.Get(c.mountIn).IsSensitive() && !c.values.Get(c.nameIn).IsSensitive() &&
		c.values.Get("namespace").IsEmpty()
	return hasID && !c.replaces && c.twin.IsZero() &&
		live.unread == nil && len(c.differences(live.data)) == 0 && !omitsLiveValue
}

func (s *scan) reportOverwrite(ctx context.Context, c plannedObject, live liveObject) {
	owner, owned := s.objectOwner(ctx, c)
	if owned && owner.Root == "" {
		change := s.Plan.Change(owner.Address)
		vacates := change != nil && (change.Action == tfplan.Delete || relocates(change))
		if vacates && owner.Address.Type != c.addr.Type {
			s.report(ctx, c.scope, s.changesType(c, owner))
			return
		}
		if c.adds || vacates {
			return // a new issuer for the same owner, or a rename
		}
	}
	f := detect.Finding{
		Severity: detect.Error, Address: c.addr,
		Summary:  fmt.Sprintf("the %s at %s already exists, so apply would overwrite it", c.noun, c.path()),
		Evidence: []string{"the plan shows a create, and does not show the existing object"},
		Sides:    detect.Sides{Config: c.path(), State: "no entry", Live: withArticle(c.noun)},
		Explains: func(d tfdiags.Diagnostic) bool {
			return d.Address == c.addr && d.Mentions("already", "can only be modified")
		},
	}
	switch differences := c.differences(live.data); {
	case c.adds:
		s.judgeSecondIssuer(ctx, c, &f)
	case live.unread != nil:
		f.Evidence = append(f.Evidence, "the live object could not "+
			"be compared with the configuration: "+live.unread.Error())
	case c.refuses:
		f.Summary = fmt.Sprintf("the %s at %s already exists, so apply will fail", c.noun, c.path())
		if c.id == byLiveID {
			f.Evidence = append(f.Evidence, "the create overwrites the object's policies before it fails")
		}
	case len(differences) == 0:
		f.Severity = detect.Warning
		f.Summary = fmt.Sprintf("the %s at %s already exists as configured, so apply would silently take it over",
			c.noun, c.path())
	default:
		f.Evidence = append(f.Evidence, "the live object differs in "+quoted(differences))
	}
	switch {
	case owned && owner.Root == "":
		f.Advice = fmt.Sprintf("%s already manages this object. Keep one of the two resources.", owner.Address)
	case owned:
		f.Advice = fmt.Sprintf("%s already manages this object. %sKeep one owner: "+
			"a destroy by either owner would delete the object.", owner, owner.WorkspaceAdvice())
	case !c.twin.IsZero():
		f.Advice = fmt.Sprintf("The plan also creates %s at this path, and one object can have only one owner. "+
			"Remove one of the two resources or give it another name, and run tfrepair again.", c.twin)
	case c.replaces:
		f.Advice = fmt.Sprintf("The object cannot be imported while %s manages another %s. Choose an unused name, or "+
			"declare the object in a separate resource and run tfrepair again.", c.addr, c.noun)
	case c.isMisread():
		f.Advice = "After a plain import, the next apply would replace the object. " +
			"If the object agrees with the configuration and is in no namespace, --adopt can write a complete entry."
	case c.importID(live.data) == "":
		f.Advice = cmp.Or(f.Advice, "The object cannot be imported. "+
			"Compare it with the configuration before you apply.")
	default:
		s.offerObjectImport(c, live, &f)
	}
	s.report(ctx, c.scope, f)
}

// changesType reports an object that passes to a resource of another type, which a moved block
// cannot express. After an import, only the delete would remain in the plan.
func (s *scan) changesType(c plannedObject, old detect.Owner) detect.Finding {
	return detect.Finding{
		Severity: detect.Error, Address: c.addr,
		Summary: fmt.Sprintf("the plan both writes the %s at %s and deletes it with %s, so apply may lose it",
			c.noun, c.path(), old),
		Evidence: []string{"the plan creates the object", "the delete and the create can run in either order"},
		Sides:    detect.Sides{Config: c.path(), State: old.String(), Live: withArticle(c.noun)},
		Advice:   old.AdviseOnDelete(s.Engine),
	}
}

func (s *scan) offerObjectImport(c plannedObject, live liveObject, f *detect.Finding) {
	if secret, lost := s.overwrittenSecret(c, live); lost {
		f.Severity = detect.Error
		f.Summary = fmt.Sprintf("the %s at %s already exists, and tfrepair does not import it: %s",
			c.noun, c.path(), secret.Reason())
		f.Advice = secret.Advice() + "\nIf you want the new value, import the object by hand: " +
			fix.Shell(s.Engine.Command(), "import", c.addr.String(), c.importID(live.data))
		return
	}
	var in importSet
	s.takeObject(c, live.data, &in)
	if in.refusal != nil {
		f.Advice = adviseEditByHand(in.refusal)
		return
	}
	adoption := fix.Fix{
		Kind: fix.KindImport, Risk: fix.Review, Title: "Import the object, so that the plan shows any difference",
		Steps: in.steps(c.scope),
	}
	if len(in.edits) > 0 {
		adoption.Kind, adoption.Title = fix.KindEdit, "Import the object"+afterEditing+in.reach
	}
	f.Fixes = []fix.Fix{adoption}
}

func (s *scan) takeObject(c plannedObject, live attr.Value, in *importSet) {
	in.add(c.addr, c.importID(live), s.State.Object(c.addr))
	unread := lists.Where(c.unread, func(name string) bool {
		return !c.values.Get(name).IsUnknown() && !detect.IsZeroUntyped(c.values.Get(name))
	})
	if hazard := (replaceHazard{arguments: unread}); !hazard.coveredBy(s.IgnoredChanges(c.addr)) {
		in.addEdit(s.hazardEdit(c.addr, []replaceHazard{hazard}))
	}
}

// differences names the arguments that are not known to equal Vault's values. It never
// returns the values, which may be secrets that are not marked as sensitive.
func (c plannedObject) differences(live attr.Value) []string {
	if c.isSecret() {
		if sameSecret(c.values.Get("data_json"), c.secretIn(live)) {
			return nil
		}
		return []string{"data_json"}
	}
	return slices.DeleteFunc(c.values.Keys(), func(name string) bool {
		planned, actual := c.values.Get(name), live.Get(name)
		// An argument that is not set leaves Vault's default, but empties a list.
		unset := planned.IsUnknown() || planned.IsNull() && actual.Kind() != attr.KindList
		notData := name == c.mountIn || name == c.nameIn || name == "namespace" || name == "allow_overwrite"
		return unset || notData || detect.EquivalentUntyped(planned, actual)
	})
}
