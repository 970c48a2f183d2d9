package owner

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

var sharedRule = detect.Rule{
	ID: "resource-shared", Title: "Two owners", Severity: detect.Error, Kinds: []fix.Kind{fix.KindForget},
	Doc: "One object has two owners and the plan destroys one of them, " +
		"or two blocks would create the same object.\n\n" +
		"Terraform does not notice: the apply deletes the live object and exits 0. The cause is a second import, an " +
		"`import` block that was used for a rename, or a `moved` block that Terraform could not apply. The finding " +
		"is a warning if the plan keeps both owners.\n\n" +
		"Two state entries are the same object if they have the same ID and provider configuration, and no attribute " +
		"differs. An entry in another scanned root must have the same ARN, self link, Azure ID, accessor or UID. " +
		"Entries of two different types must have the same name, and the same ARN, self link or Azure ID. Two blocks " +
		"create the same object if the `import_id` catalogue gives both the same ID. That is only a warning if their " +
		"arguments agree and the second create just takes the object over, as it does for a grant.\n\n" +
		"`forget` removes from the state the entry that the plan would destroy, and deletes nothing.",
	NeedsOnlyPlan: true,
	Run:           shared,
}

func shared(_ context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	var findings []detect.Finding
	for _, owners := range pass.SharedObjects() {
		keepers := lists.Where(owners, func(o detect.Owner) bool { return !o.Action.Destroys() })
		leaving := lists.Where(owners, func(o detect.Owner) bool { return o.Action.Destroys() })
		staying := lists.Where(keepers, func(o detect.Owner) bool { return o.Action != tfplan.Forget })
		switch {
		case len(keepers) == 0:
		case len(leaving) > 0:
			findings = append(findings, lists.Map(leaving, func(o detect.Owner) detect.Finding {
				return destroyedThrough(pass, o, keepers[0])
			})...)
		case len(staying) > 1 && staying[0].Root == "":
			findings = append(findings, heldTwice(staying))
		}
	}
	return append(findings, createdTwice(pass)...), nil
}

func destroyedThrough(pass *detect.Pass, leaving, keeper detect.Owner) detect.Finding {
	addr := leaving.Address
	f := detect.Finding{
		Address: addr, Covers: []addrs.Address{addr},
		Summary: fmt.Sprintf("the plan %ss %s, which destroys the object that %s still manages",
			leaving.Action, addr, keeper),
		Evidence: []string{sameID(leaving)},
		Sides: detect.Sides{
			Config: keeper.String(), State: addr.String() + " and " + keeper.String(), Live: "one object",
		},
	}
	if keeper.Root == "" {
		f.Location = pass.Config.Location(keeper.Address)
	}
	if keeper.Importing {
		f.Evidence = append(f.Evidence,
			"an import block gives "+keeper.String()+" the object, but does not remove the old address")
	}
	if len(pass.Plan.Warnings().Mentioning(addr.String()+" could not move")) > 0 {
		f.Evidence = append(f.Evidence, "the moved block cannot be applied, because the new address is already in use")
	}
	switch {
	case leaving.Deposed != "":
		f.Summary = fmt.Sprintf("the plan deletes the deposed object of %s, which is the same object that %s manages",
			addr, keeper)
		f.Advice = fmt.Sprintf("Remove %s from the state, which removes both entries. ", addr) +
			pass.AdviseImport(addr.Type, "Then import the object again.")
	case leaving.Action == tfplan.Replace:
		f.Advice = "Remove one of the two blocks, and run again."
	case leaving.Unstored:
		f.Advice = "Do not apply this plan. Run tfrepair where it can read the state, " +
			"so that it can forget " + addr.String() + "."
	default:
		f.Fixes = []fix.Fix{{
			Kind: fix.KindForget, Risk: fix.Review, Title: "Forget " + addr.String() + ", and keep the object",
			Steps: []fix.Step{fix.Forget{Addresses: []addrs.Address{addr}}},
		}}
	}
	return f
}

func sameID(owner detect.Owner) string {
	return "both manage the object with the ID " + owner.Attributes().Get("id").String()
}

func heldTwice(owners []detect.Owner) detect.Finding {
	return detect.Finding{
		Address: owners[0].Address, Severity: detect.Warning,
		Summary: words.Few(words.Of(owners), detect.MaxListed) + " manage the same object, " +
			"so destroying either one deletes it",
		Evidence: []string{sameID(owners[0])},
		Advice: "Remove all but one of the blocks. Before you apply, " +
			"run tfrepair to forget the entries of the removed blocks.",
	}
}

// claimedNames returns an object's names that must be unique in the provider's server or account.
func claimedNames(pass *detect.Pass, change *tfplan.Change, object attr.Value) []string {
	entry, _ := pass.Project.ImportID(change.Address.Type)
	if object.IsNull() || change.Address.Data {
		return nil
	}
	// The providers are compared later, so a placeholder is enough for each of their settings.
	settings := map[string]attr.Value{}
	for _, name := range entry.ProviderSettings() {
		settings[name] = attr.String(strings.ToUpper(name))
	}
	names := pass.UniqueNames(change.Address.Type, object.With("provider", attr.Object(settings)))
	if arguments, ok := entry.Arguments(object); ok && len(names) == 0 && entry.SecondCreate == config.CreateFails {
		return []string{strings.Join(lists.Map(arguments.Keys(), func(name string) string {
			return arguments.Get(name).Text()
		}), " ")}
	}
	return names
}

// takesName reports whether a change gives an object a name that it did not have.
func takesName(pass *detect.Pass, change *tfplan.Change) bool {
	if change.Action == tfplan.Replace || change.Action == tfplan.Update {
		return !slices.Equal(claimedNames(pass, change, change.Before()), claimedNames(pass, change, change.After()))
	}
	return change.Action == tfplan.Create
}

// createdTwice finds the changes that give an object a name that another block also uses.
func createdTwice(pass *detect.Pass) []detect.Finding {
	creates := lists.Where(pass.Plan.Changes, func(c *tfplan.Change) bool {
		_, listed := pass.Project.ImportID(c.Address.Type)
		return listed && takesName(pass, c)
	})
	types := lists.Set(lists.Map(creates, func(c *tfplan.Change) string { return c.Address.Type }))
	named := map[[2]string][]*tfplan.Change{}
	for _, change := range pass.Plan.Changes {
		if types[change.Address.Type] && !change.Address.Data && !pass.NoConfig {
			for _, name := range claimedNames(pass, change, change.After()) {
				key := [2]string{change.Address.Type, name}
				named[key] = append(named[key], change)
			}
		}
	}
	var findings []detect.Finding
	reported := map[*tfplan.Change]bool{}
	for _, create := range creates {
		names := claimedNames(pass, create, create.After())
		if len(names) == 0 || reported[create] {
			continue
		}
		rivals := lists.Where(named[[2]string{create.Address.Type, names[0]}], func(other *tfplan.Change) bool {
			return other != create && areOneObject(pass, create.Address, other.Address)
		})
		if len(rivals) == 0 {
			continue
		}
		maps.Copy(reported, lists.Set(rivals))
		all := append([]addrs.Address{create.Address}, lists.Map(rivals, func(c *tfplan.Change) addrs.Address {
			return c.Address
		})...)
		f := detect.Finding{
			Address: create.Address, Title: "Created twice",
			Summary: fmt.Sprintf("%s would create or write the same object, %q",
				words.Few(words.Of(all), detect.MaxListed), names[0]),
			Evidence: []string{
				"they have the same name and provider, so the second create fails or overwrites the first",
			},
			Advice: "Keep one of the blocks, or give each object a different name.",
		}
		entry, _ := pass.Project.ImportID(create.Address.Type)
		differs := func(rival *tfplan.Change) bool { return !planAlike(pass, create, rival) }
		if entry.SecondCreate == config.CreateTakesOver && !slices.ContainsFunc(rivals, differs) {
			f.Severity = detect.Warning
			f.Evidence = []string{
				"their arguments agree, so the apply succeeds, but destroying either one later deletes the object",
			}
		}
		findings = append(findings, f)
	}
	return findings
}

// planAlike reports whether two changes are known to write the same values. It skips the
// arguments that only control the provider's behaviour.
func planAlike(pass *detect.Pass, a, b *tfplan.Change) bool {
	return !slices.ContainsFunc(a.After().Keys(), func(name string) bool {
		first, second := a.After().Get(name), b.After().Get(name)
		if first.HasUnknown() || second.HasUnknown() {
			return !settingsOf(pass, a.Address).Get(name).IsNull() || !settingsOf(pass, b.Address).Get(name).IsNull()
		}
		return !strings.HasSuffix(name, "_on_destroy") && name != "timeouts" && !detect.Equivalent(first, second)
	})
}

// areOneObject reports whether two instances with the same name also have the same provider and scope in their blocks.
func areOneObject(pass *detect.Pass, a, b addrs.Address) bool {
	entry, _ := pass.Project.ImportID(a.Type)
	first, second := settingsOf(pass, a), settingsOf(pass, b)
	return pass.SameProvider(pass.ProviderOf(a), pass.ProviderOf(b)) &&
		!slices.ContainsFunc(slices.Concat(first.Keys(), second.Keys()), func(name string) bool {
			places := slices.Contains(detect.Scopes, name) || entry.Uses(name)
			return places && !detect.Equivalent(first.Get(name), second.Get(name))
		})
}

func settingsOf(pass *detect.Pass, addr addrs.Address) attr.Value {
	type key struct{ addrs.Address }
	return detect.Memo(pass, key{addr}, func() attr.Value { return pass.Configured(addr).Settings })
}
