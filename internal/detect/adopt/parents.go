package adopt

import (
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect/adopt/stateonly"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/eval"
)

// offerReferenced finds a parent through a child that refers to it. An Auto Scaling group, for example, has the
// generated name of its launch configuration, which no list and no data source can find.
func (x *search) offerReferenced() {
	p := x.newProbe()
	marked := map[output]bool{}
	children := lists.Where(x.creates, func(s *plannedCreate) bool {
		wanted := lists.Where(s.inputs, func(in input) bool {
			parent := x.at[in.from]
			return x.needsReference(parent) && in.identifies() && (len(parent.equalMatches) == 0 || x.isAttached(s))
		})
		if len(wanted) == 0 || !x.isCredible(s) {
			return false
		}
		for _, in := range wanted {
			if !marked[in.output] {
				marked[in.output] = true
				p.mark(in.output, stateonly.Form{Pattern: ".+", Sample: "A-_:/"})
			}
		}
		return true
	})
	ids := map[*plannedCreate][]string{}
	for _, child := range children {
		for _, r := range p.read(p.template(child), child.match.live(), nil) {
			if parent := x.at[r.from]; !child.match.live().Get(r.path[0]).IsSensitive() {
				ids[parent] = append(ids[parent], parent.idFrom(r))
			}
		}
	}
	for parent, own := range ids {
		// Children that refer to different objects prove nothing. One child may have the ID, and another the ARN.
		id := slices.MinFunc(own, func(a, b string) int { return len(a) - len(b) })
		differs := func(other string) bool { return other != id && !isARNOf(other, id) }
		if !slices.ContainsFunc(own, differs) {
			parent.offerIDs(fromChild, id)
		}
	}
}

func isARNOf(arn, id string) bool {
	return strings.HasPrefix(arn, "arn:") && (strings.HasSuffix(arn, "/"+id) || strings.HasSuffix(arn, ":"+id))
}

// isAttached reports whether the create's match refers to an object that is in the state or was found. Only such
// a child may choose among several parents that are alike, because a child with only a name may be someone else's.
func (x *search) isAttached(s *plannedCreate) bool {
	if !x.isCredible(s) {
		return false
	}
	agree := s.compare().agree
	return slices.ContainsFunc(s.flows, func(flow eval.Flow) bool {
		parent := x.at[flow.From]
		inState := x.State.Object(flow.From) != nil && !stateonly.Supports(flow.From.Type)
		refers := output{flow.From, flow.Attribute}.identifies() && slices.Contains(agree, flow.Argument[0])
		return refers && !flow.From.Data && (inState || parent != nil && x.isCredible(parent))
	})
}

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

// onlyWayToParents reports whether the parents that a create waits for can be found only through the create.
func (x *search) onlyWayToParents(s *plannedCreate) bool {
	return !slices.ContainsFunc(s.awaited(), func(in input) bool { return !x.needsReference(x.at[in.from]) })
}

// needsReference reports whether no other source has said anything about the create's object, or has found
// several that are alike, as the route tables of a `count` often are.
func (x *search) needsReference(s *plannedCreate) bool {
	if s == nil || !s.open() || s.entry.NoImporter || x.unsearchable(s) != nil || x.latest.Change(s.addr) == nil {
		return false
	}
	return !s.absent && len(s.awaited()) == 0 && len(x.unsettled(s)) == 0 &&
		!slices.ContainsFunc(s.attempts, func(a attempt) bool { return a.source.derived() })
}

// idFrom returns the import ID of the object that has the attribute which was read.
func (s *plannedCreate) idFrom(r reading) string {
	if ids := s.entry.Candidates(s.values(attr.Unknown()).With(r.attribute, attr.String(r.value))); len(ids) > 0 {
		return ids[0]
	}
	return r.value
}

// isCredible reports whether the create has a match that nothing marks as someone else's object.
// Values are read only from such a match.
func (x *search) isCredible(s *plannedCreate) bool {
	if s.match == nil || s.match.change == nil {
		return false
	}
	_, unsure := s.inconclusive(s.compare())
	_, owned := s.otherOwner(x.owners(), s.match.live())
	return !unsure && !owned && len(foreignTags(s.match.change.Diff())) == 0
}
