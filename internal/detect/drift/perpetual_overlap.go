package drift

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/wildcard"
)

// An overlap is two resources whose types show that they set the same part of an object. The
// types are needed because in every second plan only the contributor has a diff, and nothing
// in that plan shows which resource removed its value.
type overlap struct {
	owner, contributor *tfplan.Change
	part
}

// A part is the attribute that a contributor sets in the owner.
type part struct {
	path attr.Path
	// key is the path of the contributor's value, if the part is one key of a map. Otherwise the
	// contributor adds items.
	key attr.Path
}

// A contributorType says how one resource type sets a part of another type.
type contributorType struct {
	owners string // a pattern
	// pointer is the contributor's argument that names the owner. Kubernetes objects are named by their metadata.
	pointer string
	parts   func(contributor, owner attr.Value) []part
	// always is set if the owner removes the part even when its block does not set the attribute.
	// unless then names the owner's flag that turns this behaviour off.
	always bool
	unless string
}

var contributorTypes = map[string][]contributorType{
	"postgresql_grant_role": {{owners: "postgresql_role", pointer: "role", parts: items("roles"), always: true}},

	"vault_identity_group_member_entity_ids": {vaultContributor("group", "member_entity_ids")},
	"vault_identity_group_member_group_ids":  {vaultContributor("group", "member_group_ids")},
	"vault_identity_group_policies":          {vaultContributor("group", "policies")},
	"vault_identity_entity_policies":         {vaultContributor("entity", "policies")},

	"aws_security_group_rule":             {inline("aws*_security_group", "security_group_id", ruleDirection)},
	"aws_vpc_security_group_ingress_rule": {inline("aws*_security_group", "security_group_id", items("ingress"))},
	"aws_vpc_security_group_egress_rule":  {inline("aws*_security_group", "security_group_id", items("egress"))},
	"aws_network_acl_rule":                {inline("aws*_network_acl", "network_acl_id", ruleDirection)},
	"aws_network_acl_association":         {inline("aws*_network_acl", "network_acl_id", items("subnet_ids"))},
	"aws_route":                           {inline("aws*_route_table", "route_table_id", items("route"))},
	"aws_vpn_gateway_route_propagation":   {inline("aws*_route_table", "route_table_id", items("propagating_vgws"))},
	"aws_elb_attachment":                  {inline("aws_elb", "elb", items("instances"))},
	"aws_autoscaling_attachment": {
		inline("aws_autoscaling_group", "autoscaling_group_name", items("target_group_arns", "load_balancers")),
	},
	"aws_network_interface_sg_attachment": {
		inline("aws_network_interface", "network_interface_id", items("security_groups")),
	},
	"aws_iam_role_policy_attachment": {
		inline("aws_iam_role", "role", items("managed_policy_arns")),
		inline("aws_iam_role_policy_attachments_exclusive", "role", items("policy_arns")),
	},
	"aws_iam_role_policy": {
		inline("aws_iam_role", "role", items("inline_policy")),
		inline("aws_iam_role_policies_exclusive", "role", items("policy_names")),
	},
	"aws_iam_user_policy_attachment": {
		inline("aws_iam_user_policy_attachments_exclusive", "user", items("policy_arns")),
	},
	"aws_iam_group_policy_attachment": {
		inline("aws_iam_group_policy_attachments_exclusive", "group", items("policy_arns")),
	},
	"aws_iam_user_policy":  {inline("aws_iam_user_policies_exclusive", "user", items("policy_names"))},
	"aws_iam_group_policy": {inline("aws_iam_group_policies_exclusive", "group", items("policy_names"))},
	"aws_ec2_tag":          {{owners: "aws_*", pointer: "resource_id", parts: oneTag, always: true}},

	"kubernetes_labels": {kubeContributor("kubernetes_*", keys("labels", "metadata", "0", "labels"))},
	"kubernetes_annotations": {
		kubeContributor("kubernetes_*", keys("annotations", "metadata", "0", "annotations")),
	},
	"kubernetes_config_map_v1_data": {kubeContributor("kubernetes_config_map*", keys("data", "data"))},
	"kubernetes_env":                {kubeContributor("kubernetes_*", containerEnv)},
}

func vaultContributor(noun, attribute string) contributorType {
	return contributorType{"vault_identity_" + noun, noun + "_id", items(attribute), true, "external_" + attribute}
}

func inline(owners, pointer string, parts func(contributor, owner attr.Value) []part) contributorType {
	return contributorType{owners: owners, pointer: pointer, parts: parts}
}

func kubeContributor(owners string, parts func(contributor, owner attr.Value) []part) contributorType {
	return contributorType{owners: owners, parts: parts, always: true}
}

func items(attributes ...string) func(_, _ attr.Value) []part {
	return func(_, _ attr.Value) []part {
		return lists.Map(attributes, func(name string) part { return part{path: attr.Path{name}} })
	}
}

func keys(from string, into ...string) func(contributor, _ attr.Value) []part {
	return func(contributor, _ attr.Value) []part {
		if contributor.Get(from).IsWhollySensitive() {
			return nil // even its keys are secret
		}
		return lists.Map(contributor.Get(from).Keys(), func(key string) part {
			return part{append(slices.Clip(into), key), attr.Path{from, key}}
		})
	}
}

func oneTag(contributor, owner attr.Value) []part {
	if !slices.Contains(owner.Keys(), "tags") {
		return nil // another resource with the same ID, such as an attachment
	}
	return []part{{attr.Path{"tags", contributor.Get("key").Text()}, attr.Path{"value"}}}
}

func ruleDirection(contributor, _ attr.Value) []part {
	if contributor.Get("egress").True() || contributor.Get("type").Text() == "egress" {
		return []part{{path: attr.Path{"egress"}}}
	}
	return []part{{path: attr.Path{"ingress"}}}
}

func containerEnv(contributor, owner attr.Value) []part {
	containers := attr.Path{"spec", "0", "template", "0", "spec", "0", "container"}
	i := slices.IndexFunc(owner.Get(containers...).Items(), func(container attr.Value) bool {
		return detect.Identical(container.Get("name"), contributor.Get("container"))
	})
	if i < 0 {
		return nil
	}
	return []part{{path: append(containers, strconv.Itoa(i), "env")}}
}

// overlapsOf lists the overlaps in which a resource is the contributor.
func overlapsOf(pass *detect.Pass, contributor *tfplan.Change) []overlap {
	types, isListed := contributorTypes[contributor.Address.Type]
	if !isListed {
		return overlapsByTypeName(pass, contributor)
	}
	var found []overlap
	for _, t := range types {
		for _, owner := range objectsNamed(pass, t.ownerName(contributor), contributor) {
			if !wildcard.Match(t.owners, owner.Address.Type) || owner.After().Get(t.unless).True() {
				continue
			}
			for _, p := range t.parts(contributor.After(), owner.After()) {
				if t.always || writes(pass, owner, p.path[0]) {
					found = append(found, overlap{owner, contributor, p})
				}
			}
		}
	}
	return found
}

// overlapsByTypeName handles a drifted resource whose type is not in contributorTypes. A type that is
// named after another type and one of its arguments, such as aws_sqs_queue_policy, sets that argument.
// It overlaps with a block of the other type that also sets the argument.
func overlapsByTypeName(pass *detect.Pass, contributor *tfplan.Change) []overlap {
	if pass.Plan.Drifted(contributor.Address) == nil {
		return nil
	}
	var found []overlap
	for _, argument := range contributor.After().Keys() {
		for _, owner := range objectsNamed(pass, contributor.After().Get(argument).Text(), contributor) {
			noun, ok := strings.CutPrefix(contributor.Address.Type, owner.Address.Type+"_")
			for _, name := range []string{noun, noun + "s"} {
				isKnown := slices.ContainsFunc(found, func(r overlap) bool { return r.owner == owner })
				// If the owner has also drifted in that argument, someone else changed the value that both
				// resources set.
				if ok && !isKnown && writes(pass, owner, name) &&
					detect.Satisfies(owner.Before().Get(name), owner.After().Get(name)) {
					found = append(found, overlap{owner, contributor, part{path: attr.Path{name}}})
				}
			}
		}
	}
	return found
}

func writes(pass *detect.Pass, object *tfplan.Change, name string) bool {
	block := pass.Config.Resource(object.Address)
	if argument := block.Arguments[name]; argument != nil {
		return !pass.Configured(object.Address).Settings.Get(name).IsNull()
	}
	// A dynamic block that generates no blocks leaves the attribute to other resources.
	return len(block.Blocks[name]) > 0 && !pass.Configured(object.Address).Settings.Get(name).IsEmpty()
}

// objectsNamed lists the declared resources that have the given name, use the contributor's
// provider and are kept by the plan.
func objectsNamed(pass *detect.Pass, name string, contributor *tfplan.Change) []*tfplan.Change {
	type key struct{}
	byName := detect.Memo(pass, key{}, func() map[string][]*tfplan.Change {
		index := map[string][]*tfplan.Change{}
		for _, change := range lists.Where(pass.Plan.Changes, stays) {
			var names []string
			// A manifest does not have the attributes that the contributors set.
			ref, inCluster := kubeapi.RefOf(change.Address.Type, change.Before())
			if inCluster && change.Address.Type != kubeapi.ManifestType {
				names = append(names, clusterName(ref))
			}
			for _, attribute := range []string{"id", "name", "arn", "role_name", "user_name", "group_name"} {
				names = append(names, change.Before().Get(attribute).Text())
			}
			for _, name := range lists.Distinct(names) {
				index[name] = append(index[name], change)
			}
		}
		delete(index, "")
		return index
	})
	return lists.Where(byName[name], func(owner *tfplan.Change) bool {
		return owner.Address.Type != contributor.Address.Type && pass.Config.Resource(owner.Address) != nil &&
			pass.ProviderOf(owner.Address) == pass.ProviderOf(contributor.Address)
	})
}

// ownerName returns the name of the object in which a contributor sets a part, as objectsNamed indexes it.
func (t contributorType) ownerName(contributor *tfplan.Change) string {
	values := contributor.After()
	if t.pointer != "" {
		return values.Get(t.pointer).Text()
	}
	metadata := kubeapi.MetadataOf(contributor.Address.Type, values)
	return clusterName(kubeapi.Ref{
		Kind:      cmp.Or(values.Get("kind").Text(), "ConfigMap"), // kubernetes_config_map_v1_data has no kind
		Namespace: metadata.Get("namespace").Text(), Name: metadata.Get("name").Text(),
	})
}

// clusterName is equal for two references to one Kubernetes object, even if one omits the default namespace.
func clusterName(ref kubeapi.Ref) string {
	ref.Namespace = cmp.Or(ref.Namespace, "default")
	return ref.String()
}
