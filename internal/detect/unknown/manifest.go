package unknown

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

// A kind is a type of Kubernetes object.
type kind struct{ name, group string }

// unservedKind matches the Kubernetes client's two ways to say that a cluster does not serve a kind.
var unservedKind = regexp.MustCompile(`no matches for kind "([^"]+)" in (?:group|version) "([^"/]+)[/"]`)

func kindIn(d tfdiags.Diagnostic) kind {
	if match := unservedKind.FindStringSubmatch(d.Text()); match != nil && !d.Address.IsZero() {
		return kind{match[1], match[2]}
	}
	return kind{}
}

// installers are the types that can install a definition without showing it in the plan.
var installers = []string{"helm_release", "aws_eks_addon", "flux_bootstrap_git"}

// manifestWaits finds the manifests whose CustomResourceDefinition the same plan creates.
func manifestWaits(pass *detect.Pass) []wait {
	var waits []wait
	errs := pass.Plan.Diagnostics.Errors().Where(func(d tfdiags.Diagnostic) bool { return kindIn(d) != kind{} })
	for _, group := range lists.GroupBy(errs, kindIn) {
		k := kindIn(group[0])
		manifests := lists.Map(group, func(d tfdiags.Diagnostic) addrs.Address { return d.Address })
		slices.SortFunc(manifests, addrs.Address.Compare)
		sources, how := lists.Where(pass.Plan.Active(), k.isDefinedBy), "%s is the CRD of %s in %s"
		if len(sources) == 0 {
			sources = lists.Where(pass.AlsoApplied(pass.Plan, manifests...), func(change *tfplan.Change) bool {
				return slices.Contains(installers, change.Address.Type)
			})
			how = "the manifest depends on %s, which probably installs the CRD of %s in %s"
		}
		w := wait{
			name: manifests[0].String(), location: pass.Config.Location(manifests[0]),
			errors: group, unreliable: manifests,
			prevention: "Terraform checks a manifest with the cluster during the plan, so depends_on does not help. " +
				"To prevent this in future, install the CRD from a root module that is applied before this root " +
				"module, or put the manifest in a Helm chart.",
		}
		for _, source := range sources {
			w.needs = append(w.needs, eval.Need{Flow: eval.Flow{From: source.Address}})
			w.evidence = append(w.evidence, fmt.Sprintf(how, source.Address, k.name, k.group))
		}
		if len(sources) > 0 {
			w.evidence = append(w.evidence, failedAt(group))
			waits = append(waits, w)
		}
	}
	return waits
}

// isDefinedBy recognises the kind's definition as an object, and as YAML or JSON in any attribute.
func (k kind) isDefinedBy(change *tfplan.Change) bool {
	if change.Action.Idle() || change.Action == tfplan.Delete {
		return false
	}
	if manifest := change.After().Get("manifest"); manifest.Get("kind").Text() == "CustomResourceDefinition" {
		spec := manifest.Get("spec")
		return spec.Get("group").Text() == k.group && spec.Get("names", "kind").Text() == k.name
	}
	// Any resource may contain the text, such as a local file. Only these types send it to a cluster.
	if !strings.HasSuffix(change.Address.Type, "_manifest") && change.Address.Type != "kustomization_resource" {
		return false
	}
	return slices.ContainsFunc(change.After().Strings(), func(text string) bool {
		return hasField(text, "kind", "CustomResourceDefinition") && hasField(text, "group", k.group) &&
			hasField(text, "kind", k.name)
	})
}

func hasField(document, name, value string) bool {
	return regexp.MustCompile(`\b` + name + `"?: *["']?` + regexp.QuoteMeta(value) +
		`([^\w.-]|$)`).MatchString(document)
}
