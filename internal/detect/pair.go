package detect

import (
	"errors"
	"regexp"
	"strings"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

// A Pair is the user's statement that two addresses are the same object. Each side names an instance,
// a whole resource or a whole module. A * matches the same text on both sides.
type Pair struct {
	Old, New string
	from, to *regexp.Regexp
}

// ParsePair reads OLD=NEW. A key may hold an equals sign.
func ParsePair(text string) (Pair, error) {
	sides := pairSides.FindStringSubmatch(text)
	if sides == nil {
		return Pair{}, errors.New("use OLD=NEW, with two addresses")
	}
	p := Pair{Old: strings.TrimSpace(sides[1]), New: strings.TrimSpace(sides[2])}
	if !p.isLiteral() && strings.Count(p.Old, "*") != strings.Count(p.New, "*") {
		return p, errors.New("each * matches the same text in both addresses, so both need the same number of them")
	}
	for _, side := range []string{p.Old, p.New} {
		if !strings.Contains(side, "*") && !isAddress(side) && !isAddress(side+".type.name") {
			return p, errors.New(side + " is not an address; in a shell, put the whole value in single quotes")
		}
	}
	p.from, p.to = patternOf(p.Old), patternOf(p.New)
	return p, nil
}

const pairSide = `((?:[^="]|"(?:[^"\\]|\\.)*")+)`

var pairSides = regexp.MustCompile(`^` + pairSide + `=` + pairSide + `$`)

func isAddress(text string) bool {
	_, err := addrs.ParseAddress(text)
	return err == nil
}

// isLiteral reports whether the stars may be part of a key, as in dns["*.example.com"].
func (p Pair) isLiteral() bool { return isAddress(p.Old) && isAddress(p.New) }

// patternOf returns a pattern with a group for each *, and a last group for the rest of an
// address inside a resource or a module.
func patternOf(side string) *regexp.Regexp {
	parts := lists.Map(strings.Split(side, "*"), regexp.QuoteMeta)
	return regexp.MustCompile(`^` + strings.Join(parts, `(.*?)`) + `([.\[].*)?$`)
}

func (p Pair) String() string { return p.Old + "=" + p.New }

// Among returns the new address of each object that the pair matches. If one object has
// exactly the old address, the pair applies to that object alone.
func (p Pair) Among(objects []addrs.Address) map[addrs.Address]addrs.Address {
	moves := map[addrs.Address]addrs.Address{}
	exactOld, _ := addrs.ParseAddress(p.Old)
	exactNew, _ := addrs.ParseAddress(p.New)
	for _, from := range objects {
		if from == exactOld && !exactNew.IsZero() {
			return map[addrs.Address]addrs.Address{from: exactNew}
		}
		if to, err := addrs.ParseAddress(p.rewrite(from.String())); err == nil {
			moves[from] = to
		}
	}
	return moves
}

func (p Pair) rewrite(address string) string {
	groups, parts := p.from.FindStringSubmatch(address), strings.Split(p.New, "*")
	if len(groups) != len(parts)+1 {
		return ""
	}
	var text strings.Builder
	for i, part := range parts {
		text.WriteString(part + groups[i+1])
	}
	return text.String()
}

// Names reports whether either side matches an address.
func (p Pair) Names(addr addrs.Address) (asOld, asNew bool) {
	return p.from.MatchString(addr.String()), p.to.MatchString(addr.String())
}
