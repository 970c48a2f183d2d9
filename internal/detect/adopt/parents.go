package adopt

import (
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
