package kvs

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

var keyOverwrite = detect.Rule{
	ID:       "kvs-key-overwrite",
	Title:    "Create overwrites live keys",
	Severity: detect.Error,
	Doc: "The plan says \"create\", but apply would overwrite or delete keys that are in the store, and exit 0.\n\n" +
		"A new `_key` resource overwrites a live value, and a new `_keys_exclusive` resource deletes every key that " +
		"it does not list. The same happens to all the keys of a store that was deleted and created again under the " +
		"same name. The finding is a warning if the live values equal the configured values.\n\n" +
		"`import` adds the keys to the state and writes nothing to the store. The plan then shows as an update any " +
		"value that would be lost. The import is not offered if a sensitive value would overwrite a live value.",
	TakesOwnership: true,
	Kinds:          []fix.Kind{fix.KindImport},
	Run:            detect.Each(loadStores, findOverwrites),
}

// An impact is the effect of a writer's apply on the live keys.
type impact struct{ equal, overwritten, deleted []pair }

func (i impact) loses() bool { return len(i.overwritten)+len(i.deleted) > 0 }

func (i impact) touches() bool { return i.loses() || len(i.equal) > 0 }

func (v *view) impact(w *writer) impact {
	var i impact
	for _, key := range w.keys() {
		if live, ok := v.live[key]; ok && detect.Identical(live, w.pairs[key].value) {
			i.equal = append(i.equal, w.pairs[key])
		} else if ok {
			i.overwritten = append(i.overwritten, w.pairs[key])
		}
	}
	if w.exclusive() {
		for _, key := range slices.Sorted(maps.Keys(v.live)) {
			if _, listed := w.pairs[key]; !listed {
				i.deleted = append(i.deleted, pair{key: attr.String(key)})
			}
		}
	}
	return i
}

func findOverwrites(ctx context.Context, pass *detect.Pass, s *store) []detect.Finding {
	// A key that passes from one resource to another is a rename or a conflict. An import of
	// that key would remove the create from the plan and leave the delete.
	handedOver := map[string]bool{}
	for _, w := range lists.Where(s.writers, func(w *writer) bool { return w.action == tfplan.Delete && w.writes() }) {
		for key := range w.pairs {
			handedOver[key] = true
		}
	}
	var findings []detect.Finding
	for _, v := range s.views {
		for _, w := range lists.Where(v.writers, func(w *writer) bool { return w.arrives() && v.unread(w) == nil }) {
			if w.unknownKeys {
				what := fmt.Sprintf("whether %s overwrites keys in %s", w, s)
				f := detect.NotChecked(w.address.String()+"/keys", what, detect.ErrAfterApply)
				f.Address = w.address
				findings = append(findings, f)
			} else if i := v.impact(w); i.touches() && !s.orphaned() && (w.exclusive() || !handedOver[w.keys()[0]]) {
				findings = append(findings, overwrite(ctx, pass, s, w, i))
			}
		}
	}
	return findings
}

func overwrite(ctx context.Context, pass *detect.Pass, s *store, w *writer, i impact) detect.Finding {
	f := detect.Finding{
		Severity: detect.Error,
		Address:  w.address,
		Evidence: slices.Concat([]string{"the plan shows only a create"},
			clause("the store has %s that this resource does not list", i.deleted),
			clause("the store has another value for %s", i.overwritten),
			clause("the store has the same value for %s", i.equal)),
		Sides: detect.Sides{
			Config: "declared", State: "absent",
			Live: words.Count(len(i.deleted)+len(i.overwritten)+len(i.equal), "key"),
		},
		Covers: []addrs.Address{w.address},
	}
	if slices.ContainsFunc(i.overwritten, func(p pair) bool { return p.value.IsUnknown() }) {
		f.Evidence = append(f.Evidence, "a value that is known only after apply counts as a different value")
	}
	switch {
	case len(i.deleted) > 0:
		f.Summary = fmt.Sprintf("apply would delete %s from %s without showing it",
			words.Count(len(i.deleted), "live key"), s)
		f.Advice = "List the keys that you want to keep, or use _key resources, which do not change other keys."
	case i.loses():
		f.Summary = fmt.Sprintf("apply would overwrite the live value of %s in %s without showing it",
			list(i.overwritten), s)
	default:
		f.Severity, f.Title = detect.Warning, "Create takes over live keys"
		f.Summary = fmt.Sprintf("%s has %s already, with the same value, "+
			"and apply would silently take over the live data", s, words.Count(len(i.equal), "key"))
	}
	if s.change != nil {
		if was := formerARN(pass, s.change); was != "" {
			f.Evidence = append(f.Evidence, fmt.Sprintf(
				"the store was deleted and created again under its name: the state has %s, and the ARN is now %s",
				was, s.arn))
			f.Covers = append(f.Covers, s.change.Address)
		}
	}
	if obstacle := importObstacle(ctx, pass, s, w, i); obstacle != "" {
		f.Evidence = append(f.Evidence, "the resource cannot be imported: "+obstacle)
		if secret, lost := overwrittenSecret(pass, w, i); lost {
			f.Advice = strings.TrimSpace(f.Advice + " " + secret.Advice())
		}
		return f
	}
	adopt := fix.Fix{
		Kind: fix.KindImport, Risk: fix.Review, Title: "Import the live keys, so that the plan shows what would change",
		Steps: importSteps(pass, importOf(s, w)), Basis: s.arn,
	}
	if i.loses() {
		adopt.Afterwards = "The plan now shows the change as an update, and an apply still makes that change. To " +
			"keep the live keys, change the configuration."
	}
	f.Fixes = []fix.Fix{adopt}
	return f
}

// importObstacle says why a writer that the plan creates cannot be imported, or returns "".
func importObstacle(ctx context.Context, pass *detect.Pass, s *store, w *writer, i impact) string {
	for _, key := range w.keys() {
		if owner, owned := keyOwner(ctx, pass, w, storeKey{s.arn, key}); owned {
			return fmt.Sprintf("the key %s belongs to %s", w.pairs[key], nameOf(owner))
		}
	}
	if owner, owned := keyOwner(ctx, pass, w, storeKey{s.arn, everyKey}); owned && w.exclusive() {
		return "all the keys belong to " + nameOf(owner)
	}
	secret, lost := overwrittenSecret(pass, w, i)
	switch {
	case pass.Plan.Change(w.address).Action != tfplan.Create:
		return w.String() + " manages another key or store, which the plan replaces"
	case lost:
		return fmt.Sprintf("for %s, %s", w, secret.Reason())
	case w.exclusive():
		return ""
	case unreadable(pass, w):
		return fmt.Sprintf("this provider version cannot read the key %s", w.pairs[w.keys()[0]])
	case w.pairs[w.keys()[0]].key.IsSensitive():
		return "the key of " + w.String() + " is sensitive, and an import ID is not kept secret"
	}
	return ""
}

// overwrittenSecret finds a secret among the values with which a writer overwrites live values. All
// values in the plan are masked, so the configuration decides which are secrets.
func overwrittenSecret(pass *detect.Pass, w *writer, i impact) (detect.SecretOverwrite, bool) {
	argument := attr.Path{"value"}
	if w.exclusive() {
		argument = attr.Path{"resource_key_value_pair"}
	}
	settings := pass.Configured(w.address).Settings
	configured := newWriter(w.address, w.action, settings).pairs
	return pass.OverwrittenSecret(w.address, lists.Map(i.overwritten, func(p pair) attr.Difference {
		value := settings.Get(argument...)
		if own, evaluated := configured[p.key.Text()]; evaluated {
			value = own.value
		}
		// The live value is known to differ, and its content does not matter.
		return attr.Difference{Path: argument, Before: attr.Unknown(), After: value}
	}))
}

func importOf(s *store, w *writer) terraform.Import {
	if w.exclusive() {
		return terraform.Import{Address: w.address, ID: s.arn}
	}
	return terraform.Import{Address: w.address, ID: s.arn + "," + w.keys()[0]}
}

// importSteps first forgets the entries whose objects the plan's refresh did not find. After
// a store is created again, its old entries still occupy the addresses.
func importSteps(pass *detect.Pass, objects ...terraform.Import) []fix.Step {
	var dead []addrs.Address
	for _, object := range objects {
		if pass.State.Object(object.Address) != nil {
			dead = append(dead, object.Address)
		}
	}
	if len(dead) == 0 {
		return []fix.Step{fix.Import{Objects: objects}}
	}
	return []fix.Step{fix.Forget{Addresses: dead}, fix.Import{Objects: objects}}
}

// formerARN returns the ARN in state if refresh found another store under the name.
func formerARN(pass *detect.Pass, change *tfplan.Change) string {
	drift := pass.Plan.Drifted(change.Address)
	if drift == nil || drift.Action == tfplan.Delete {
		return ""
	}
	if detect.Identical(drift.Before().Get("arn"), drift.After().Get("arn")) {
		return ""
	}
	return drift.Before().Get("arn").Text()
}
