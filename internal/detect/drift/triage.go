package drift

import (
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
)

// The ranks of drift. They are guessed from names and values, for any provider, so they decide
// only the order in which drift is shown.
const (
	rankLabels = -1
	rankAccess = 1
)

// naming matches a name that has one of the words or phrases between its underscores.
func naming(alternatives string) *regexp.Regexp {
	return regexp.MustCompile(`(^|[_.])(` + alternatives + `)($|[_.])`)
}

var (
	labelNames = regexp.MustCompile(`^(tags?|tags_all|annotations|(\w+_)?labels)$`)
	// A larger value grants more access in the attributes that grantNames matches, and less in those of limitNames.
	grantNames = naming(`polic(y|ies)|grants?|roles?|members?|privileges?|permissions?|ingress|cidrs?|` +
		`source_ranges|principals?|subjects?|scopes|capabilities|actions|verbs|users|groups|group_ids|` +
		`allow(ed)?|acl|authorized|admins|owners|ip_rules`)
	limitNames = naming(`den(y|ied)|disallowed|not|bound|exclud(e|ed)|boundary`)
	// accessTypes matches the resource types in which every rule controls access.
	accessTypes = naming(`iam|role|firewall|security_group|security_rule|network_acl|network_policy|grant|acl`)
	ruleNames   = naming(`rules?|ingress|subjects?|role_ref|from_port|to_port|ports?|protocol|cidr`)
	// openFlags widen access when they are on, and guardFlags when they are off.
	openFlags = naming(`public(ly)?|superuser|admin|privileged|create_role|create_database|bypass|login|` +
		`replication|allow|with_grant_option|with_admin_option|anonymous|host_network|exportable`)
	guardFlags = naming(`(block|ignore|restrict)_public|disabled|private|require|mfa|run_as_non_root`)
	// guardTypes matches the resource types that restrict access for as long as the object exists.
	guardTypes = naming(`public_access_block|network_policy|web_acl_association|permissions_boundary`)
	quoted     = regexp.MustCompile(`"[^"]*"`)
)

func rankOf(resourceType string, d driftedAttribute) int {
	// A selector's labels are not descriptive: they decide which objects a rule applies to.
	isLabel := slices.ContainsFunc(d.path, labelNames.MatchString) && !slices.Contains(d.path, "match_labels")
	switch {
	case isLabel:
		return rankLabels
	case widensAccess(resourceType, d):
		return rankAccess
	}
	return 0
}

// widensAccess compares the live value with the configured one.
func widensAccess(resourceType string, d driftedAttribute) bool {
	names := lists.Where(d.path, func(step string) bool { return strings.Trim(step, "0123456789") != "" })
	whole, last := strings.Join(names, "."), names[len(names)-1]
	isRule := ruleNames.MatchString(whole) && (accessTypes.MatchString(resourceType) || names[0] == "ingress")
	came, went := d.cameAndWent(d.configured)
	switch text := strings.ToLower(d.live.Text()); {
	case d.live.Kind() == attr.KindBool && guardFlags.MatchString(last):
		return !d.live.True()
	case d.live.Kind() == attr.KindBool:
		return d.live.True() && openFlags.MatchString(last)
	case limitNames.MatchString(last):
		// With no binding, everyone has access.
		isBinding := strings.Contains(last, "bound_")
		return isBinding && (len(came) > 0 && !d.configured.IsEmpty() || d.live.IsEmpty()) ||
			!isBinding && (len(went) > 0 || d.live.IsEmpty())
	case len(came)+len(went) > 0:
		return len(came) > 0 && (isRule || grantNames.MatchString(whole))
	case strings.Contains(text, "{"):
		return grantNames.MatchString(last) && documentWidens(strings.ToLower(d.configured.Text()), text)
	case last == "acl" || last == "visibility" || strings.Contains(last, "public"):
		return strings.Contains(text, "public") || strings.Contains(text, "authenticated") || text == "enabled"
	case last == "role" || last == "permission" || last == "access_level":
		return !slices.ContainsFunc([]string{"view", "read", "none"}, func(s string) bool {
			return strings.Contains(text, s)
		})
	}
	return isRule && !d.live.IsEmpty()
}

// documentWidens reports whether a live policy, in JSON or HCL, has any string more often than
// the configured policy, or has fewer denies or conditions.
func documentWidens(configured, live string) bool {
	counts := map[string]int{}
	for _, word := range quoted.FindAllString(configured, -1) {
		counts[word]++
	}
	for _, word := range quoted.FindAllString(live, -1) {
		counts[word]--
	}
	for word, lost := range counts {
		isLimit := word == `"deny"` || word == `"condition"`
		if isLimit && lost > 0 || !isLimit && lost < 0 {
			return true
		}
	}
	return false
}
