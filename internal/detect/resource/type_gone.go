package resource

import (
	"context"
	"fmt"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// newTypesOf finds the resources that declare, under another type, the objects whose type is gone.
func newTypesOf(ctx context.Context, pass *detect.Pass, all []invalidEntry) succession {
	entries := objectsOf(lists.Where(all, func(m invalidEntry) bool { return m.fault == typeGone }))
	if len(entries) == 0 {
		return succession{}
	}
	plan, unknown := planWithout(ctx, pass, objectsOf(all))
	var creates []*candidate
	for _, change := range plan.Changes {
		if addr := change.Address; change.Action == tfplan.Create && pass.State.Object(addr) == nil {
			creates = append(creates, &candidate{addr, pass.ProviderOf(addr).String(), []attr.Value{change.After()}})
		}
	}
	s := successionOf(entries, creates, func(entry *tfstate.Object, create *candidate, named bool) bool {
		return create.kind == entry.Provider.String() && agreesAcrossTypes(entry.Attributes(), create.values[0], named)
	})
	s.addSameNames(pass, entries, false)
	s.unknown = unknown
	return s
}

// agreesAcrossTypes compares the attributes that both types set. If the resources have the same
// name, an argument that equals the entry's ID outweighs any edited arguments.
func agreesAcrossTypes(stored, planned attr.Value, named bool) bool {
	var same, differs, hasID bool
	for _, name := range planned.Keys() {
		want, have := planned.Get(name), stored.Get(name)
		hasID = hasID || want.Text() != "" && want.Text() == stored.Get("id").Text() && detect.Equivalent(have, want)
		switch {
		case want.IsUnknown() || want.IsZero() || have.IsZero():
		case detect.Satisfies(have, want):
			same = same || want.Kind() == attr.KindString
		default:
			differs = true
		}
	}
	return same && !differs || named && hasID
}

func describeGoneType(
	pass *detect.Pass, finding *detect.Finding, name string, group, all []invalidEntry, s succession,
) {
	gone, provider := group[0].Address.Type, group[0].ProviderSource
	finding.Title = "Resource type gone"
	finding.Summary = fmt.Sprintf("%s is in the state, but the provider no longer has that type, so every plan fails",
		name)
	if version := pass.Config.LockedVersion(provider); version != nil {
		finding.Evidence = []string{fmt.Sprintf("%s %s has no type %s", provider.ForDisplay(), version, gone)}
	}
	finding.Advice = "To destroy an object, go back to a provider version that has the type, and apply."
	recreates := s.describe(finding, objectsOf(group))
	if reimport, ok := reimportOf(pass, group, all, s.successors); ok {
		reimport.Title = reimportAsNewType
		finding.Location = pass.Config.Location(s.successors[group[0].Address])
		finding.Sides.Config = s.successors[group[0].Address].Type
		finding.Fixes, finding.Advice = []fix.Fix{reimport}, ""
	}
	if recreates || s.unknown != nil {
		finding.Advice = strings.TrimSpace(finding.Advice + " If the object is still declared, `state rm` alone is " +
			"not enough: the next apply would create the object again. " +
			pass.AdviseImport(s.successors[group[0].Address].Type, "Import it at its new address too."))
		return
	}
	pass.OfferForget(finding, objectsOf(group), stillExist)
}

// reimportOf returns the fix that imports each entry at its successor's address, if every entry has a
// successor. An import would drop a taint, and cannot restore a deposed object.
func reimportOf(
	pass *detect.Pass, group, all []invalidEntry, successors map[addrs.Address]addrs.Address,
) (fix.Fix, bool) {
	step := fix.Reimport{Aside: detect.InstancesOf(objectsOf(all))}
	for _, m := range group {
		successor, id := successors[m.Address], m.Attributes().Get("id")
		if entry, listed := pass.Project.ImportID(successor.Type); listed && len(entry.Candidates(m.Attributes())) > 0 {
			id = attr.String(entry.Candidates(m.Attributes())[0])
		}
		if successor.IsZero() || !pass.CanImport(successor.Type) || id.Text() == "" || id.IsSensitive() || m.Tainted ||
			len(pass.State.Instance(m.Address)) > 1 {
			return fix.Fix{}, false
		}
		step.Objects = append(step.Objects, fix.Reimported{
			From: m.Address, Import: terraform.Import{Address: successor, ID: id.Text()},
			Secrets: m.secrets(successor.Type),
		})
	}
	return fix.Fix{Kind: fix.KindReimport, Risk: fix.Review, Steps: []fix.Step{step}}, true
}

// secrets returns the attributes that the state or the schema marks as sensitive. An older engine marks none, and a
// removed type has no schema, so it also uses the new type's schema and the attribute names.
func (m invalidEntry) secrets(newType string) attr.Value {
	fields := map[string]attr.Value{}
	for _, name := range m.Attributes().Keys() {
		if value := m.Attributes().Get(name); value.IsSensitive() {
			fields[name] = value
		} else if m.types[newType].Sensitive[name] || m.fault == typeGone && secret.IsCredentialName(name) {
			fields[name] = value.AsSensitive()
		}
	}
	return attr.Object(fields)
}
