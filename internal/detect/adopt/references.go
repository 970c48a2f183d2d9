package adopt

import (
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/eval"
)

// This file decides what a reference to another object says about the identity of a create's object.

// identifies reports whether the attribute names its own object, as the key_id of an aws_kms_key does.
func (o output) identifies() bool {
	noun, isID := strings.CutSuffix(o.attribute, "_id")
	return slices.Contains([]string{"id", "name", "arn"}, o.attribute) ||
		isID && strings.HasSuffix(o.from.Type, "_"+noun)
}

// networkAddress matches the attributes that have the host name or the URL of their object.
var networkAddress = regexp.MustCompile(`(^|_)(domain_name|dns_name|endpoint|url)$`)

// pointsToOwnObject reports whether the attribute is the ID or the network address of an object that this root module
// manages. A default object, such as the default VPC, does not count, because everyone in the account uses it.
func (o output) pointsToOwnObject() bool {
	return (o.identifies() || networkAddress.MatchString(o.attribute)) &&
		!o.from.Data && !hasLogicalProvider(o.from) && !strings.Contains(o.from.Type, "_default_")
}

// ownParents returns the objects of this root module to which an argument points, whether they are lost or not.
func (s *plannedCreate) ownParents(argument string) (parents []output) {
	for _, flow := range s.flows {
		if o := (output{flow.From, flow.Attribute}); flow.Argument[0] == argument && o.pointsToOwnObject() {
			parents = append(parents, o)
		}
	}
	return parents
}

var networkID = regexp.MustCompile(`^(vpc|subnet)_ids?$`)

// namesSharedNetwork reports whether an argument has the ID of a network that this root module did not create.
func (s *plannedCreate) namesSharedNetwork(argument string) bool {
	return networkID.MatchString(argument) && len(s.ownParents(argument)) == 0
}

// defaultChild matches the attributes in which a parent has the ID of an object that was created together with it.
var defaultChild = regexp.MustCompile(`^default_\w+_id$`)

// isDefaultOfParent reports whether an object came with a parent of the create, as a VPC's main route table does.
func (x *search) isDefaultOfParent(s *plannedCreate, object attr.Value) bool {
	id := object.Get("id").Text()
	return id != "" && slices.ContainsFunc(s.flows, func(flow eval.Flow) bool {
		parent := x.latest.Change(flow.From)
		return parent != nil && slices.ContainsFunc(parent.After().Keys(), func(name string) bool {
			return parent.After().Get(name).Text() == id && defaultChild.MatchString(name)
		})
	})
}

// showsLostParent reports whether the known part of an argument points to a lost parent that was found. The origin of
// a CloudFront distribution, for example, shows its bucket while the ID of its access control is still unknown.
func (x *search) showsLostParent(s *plannedCreate, argument string) bool {
	return slices.ContainsFunc(s.inputs, func(in input) bool {
		parent := x.at[in.from]
		if in.argument != argument || !in.pointsToOwnObject() || parent == nil || !x.isCredible(parent) {
			return false
		}
		value := parent.match.live().Get(in.attribute).Text()
		return value != "" && slices.ContainsFunc(s.planned.Get(argument).Strings(), func(text string) bool {
			return strings.Contains(text, value)
		})
	})
}

// refersToLost reports whether the argument points to an object that the state lacks too.
func (s *plannedCreate) refersToLost(argument string) bool {
	return slices.ContainsFunc(s.inputs, func(in input) bool {
		return in.argument == argument && in.pointsToOwnObject()
	})
}
