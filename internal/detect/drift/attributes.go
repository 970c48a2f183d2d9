package drift

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// A driftedAttribute is one attribute that was changed outside Terraform, and that the
// plan changes again.
type driftedAttribute struct {
	path                     attr.Path
	stored, live, configured attr.Value
	rank                     int
}

func pathsOf(attributes []driftedAttribute) []attr.Path {
	return lists.Map(attributes, func(d driftedAttribute) attr.Path { return d.path })
}

// mirrors maps each attribute that a provider computes from another attribute to that other attribute.
var mirrors = map[string]string{"tags_all": "tags", "effective_labels": "labels", "terraform_labels": "labels"}

// driftedAttributes lists an object's drifted attributes. Those that widen access come first, and tags come last.
func driftedAttributes(ignored detect.IgnoredChanges, outside, planned *tfplan.Change) []driftedAttribute {
	var found []driftedAttribute
	for _, path := range changedPaths(outside) {
		d := driftedAttribute{
			path: path, stored: outside.Before().Get(path...), live: outside.After().Get(path...),
			configured: planned.After().Get(path...),
		}
		switch {
		case len(d.path) == 0, detect.Satisfies(d.live, d.stored), detect.Satisfies(d.live, d.configured):
		// A replacement is planned from the configuration, so it also differs in the ignored attributes.
		case ignored.Covers(d.path):
		// The first refresh fills in defaults, and the user is now setting one.
		case len(d.path) == 1 && d.stored.IsNull() && !d.configured.IsZero():
		case isMirrored(outside, d.path), isUnwrittenTune(outside, d.path):
		default:
			d.rank = rankOf(outside.Address.Type, d)
			found = append(found, d.masked())
		}
	}
	slices.SortStableFunc(found, func(a, b driftedAttribute) int { return cmp.Compare(b.rank, a.rank) })
	return found
}

// changedPaths lists the paths at which a change differs. A list whose blocks have moved counts as one
// path, because comparing it index by index would show changes that nobody made.
func changedPaths(change *tfplan.Change) []attr.Path {
	var paths []attr.Path
	for _, difference := range change.Diff() {
		path := difference.Path
		if len(paths) > 0 && paths[len(paths)-1].Contains(path) {
			continue
		}
		for i := 1; i < len(path); i++ {
			if haveMoved(change.Before().Get(path[:i]...), change.After().Get(path[:i]...)) {
				path = path[:i]
			}
		}
		paths = append(paths, path)
	}
	return paths
}

func haveMoved(before, after attr.Value) bool {
	came, went := detect.CameAndWent(before, after)
	if !slices.Equal(came, went) {
		return true
	}
	for i, item := range before.Items() {
		if !slices.Contains(went, i) && !detect.Satisfies(after.Get(strconv.Itoa(i)), item) {
			return true
		}
	}
	return false
}

func isMirrored(outside *tfplan.Change, path attr.Path) bool {
	source, ok := mirrors[path[0]]
	if !ok {
		return false
	}
	path = append(attr.Path{source}, path[1:]...)
	return !detect.Satisfies(outside.After().Get(path...), outside.Before().Get(path...))
}

var vaultMount = regexp.MustCompile(`^vault_(\w+_)?(mount|auth_backend|secret_backend)$`)

// isUnwrittenTune recognises the tune of a Vault mount whose create failed before the tune was written. The entry
// then has the planned values and was never read back, because a read would have stored the accessor.
func isUnwrittenTune(outside *tfplan.Change, path attr.Path) bool {
	return path[0] == "tune" && vaultMount.MatchString(outside.Address.Type) &&
		outside.Before().Get("accessor").IsEmpty() && !outside.After().Get("accessor").IsEmpty()
}

// masked hides all three values if any is sensitive: a live value that replaced
// a secret is very likely a secret too.
func (d driftedAttribute) masked() driftedAttribute {
	if d.stored.IsSensitive() || d.live.IsSensitive() || d.configured.IsSensitive() {
		d.stored, d.live, d.configured = d.stored.AsSensitive(), d.live.AsSensitive(), d.configured.AsSensitive()
	}
	return d
}

// concealSuspected hides values that look like credentials. This is only a guess, so it leaves
// the other items of a list readable.
func concealSuspected(attributes []driftedAttribute, outside, planned *tfplan.Change) {
	stored, live := secret.ConcealSuspected(outside.Before()), secret.ConcealSuspected(outside.After())
	configured := secret.ConcealSuspected(planned.After())
	for i, d := range attributes {
		if !d.live.IsSensitive() {
			d.stored, d.live, d.configured = stored.Get(d.path...), live.Get(d.path...), configured.Get(d.path...)
			attributes[i] = d
		}
	}
}

// cameAndWent returns the items that a list has gained and lost since it had an earlier value.
func (d driftedAttribute) cameAndWent(earlier attr.Value) (came, went []attr.Value) {
	if d.live.Kind() != attr.KindList && !d.live.IsNull() {
		return nil, nil
	}
	gained, lost := detect.CameAndWent(earlier, d.live)
	itemOf := func(list attr.Value) func(int) attr.Value {
		return func(i int) attr.Value { return list.Get(strconv.Itoa(i)).Pruned() }
	}
	return lists.Map(gained, itemOf(d.live)), lists.Map(lost, itemOf(earlier))
}

func (d driftedAttribute) shown() detect.Attribute {
	shown := detect.Attribute{
		Name: d.path.String(), State: d.stored.String(), Live: d.live.String(), Config: d.configured.String(),
		WidensAccess: d.rank == rankAccess,
	}
	if came, went := d.cameAndWent(d.stored); !d.live.IsWhollySensitive() {
		shown.Came, shown.Went = append(shown.Came, words.Of(came)...), append(shown.Went, words.Of(went)...)
	}
	return shown
}

// evidence says on one line what happened to the attribute.
func (d driftedAttribute) evidence() string {
	say := func(v attr.Value) string {
		if v.IsNull() {
			return "not set"
		}
		return v.String()
	}
	var clauses []string
	shown := d.shown()
	if len(shown.Came) > 0 {
		clauses = append(clauses, "gained "+words.Few(shown.Came, detect.MaxListed))
	}
	if len(shown.Went) > 0 {
		clauses = append(clauses, "lost "+words.Few(shown.Went, detect.MaxListed))
	}
	if len(clauses) == 0 {
		clauses = append(clauses, fmt.Sprintf("was %s, is now %s", say(d.stored), say(d.live)))
	}
	if !detect.Satisfies(d.stored, d.configured) {
		clauses = append(clauses, "the configuration now has "+say(d.configured))
	}
	if shown.WidensAccess {
		clauses = append(clauses, "this may widen access")
	}
	return shown.Name + ": " + strings.Join(clauses, "; ")
}
