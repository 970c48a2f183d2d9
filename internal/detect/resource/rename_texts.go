package resource

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// planTexts separates the strings in a plan that identify an object from the strings that are only settings.
type planTexts struct {
	pass      *detect.Pass
	instances func() map[addrs.Address][]*tfplan.Change // the declared ones, by block
	counts    map[blockArgument]map[string]int
}

type blockArgument struct {
	block addrs.Address
	name  string
}

func newPlanTexts(pass *detect.Pass, plan *tfplan.Plan) *planTexts {
	instances := sync.OnceValue(func() map[addrs.Address][]*tfplan.Change {
		byBlock := map[addrs.Address][]*tfplan.Change{}
		for _, change := range plan.Changes {
			if change.Action != tfplan.Delete && change.Action != tfplan.Forget {
				byBlock[change.Address.Block()] = append(byBlock[change.Address.Block()], change)
			}
		}
		return byBlock
	})
	return &planTexts{pass, instances, map[blockArgument]map[string]int{}}
}

// values counts the instances of a block that have each value of an argument.
func (t *planTexts) values(of blockArgument) map[string]int {
	if t.counts[of] == nil {
		t.counts[of] = map[string]int{}
		for _, change := range t.instances()[of.block] {
			t.counts[of][string(change.After().Get(of.name).Reveal())]++
		}
	}
	return t.counts[of]
}

// generatorSettings are the arguments that say how a secret is generated, and not whom it belongs to.
var generatorSettings = []string{"algorithm", "ecdsa_curve", "override_special"}

// distinct lists the paths of the strings that expressions compute for a create, in the
// arguments whose value no other instance of the block has.
func (t *planTexts) distinct(to *candidate) []attr.Path {
	found, planned := map[string]attr.Path{}, to.values[0]
	addWorkedOut(found, nil, t.pass.Config.Resource(to.address).Body, planned)
	paths := lists.Map(slices.Sorted(maps.Keys(found)), func(name string) attr.Path { return found[name] })
	return lists.Where(paths, func(path attr.Path) bool {
		return hasText(planned.Get(path...)) && !slices.Contains(generatorSettings, path[0]) &&
			t.values(blockArgument{to.address.Block(), path[0]})[string(planned.Get(path[0]).Reveal())] == 1
	})
}

// fromKey lists the distinct strings that are computed from the key that the match changes, or from that key's item.
// distinct alone is not enough: in a block with one instance, every computed setting is distinct.
func (t *planTexts) fromKey(m match) []attr.Path {
	to := m.to[0].address
	lost, gained := changedKeys(m.from.address, to)
	if len(lost)+len(gained) == 0 {
		gained = keysIn(to)
	}
	keys, body := keysByDepth(to), t.pass.Config.Resource(to).Body
	return lists.Where(t.distinct(m.to[0]), func(path attr.Path) bool {
		references := body.Argument(path...).References()
		if body.Argument(path...) == nil {
			for _, block := range body.Blocks[path[0]] {
				references = append(references, block.References()...)
			}
		}
		return slices.ContainsFunc(sourcesOf(t.pass.Config, to.Module, references), func(s source) bool {
			return (s.name == "each" || s.name == "count") && keys[s.depth] != "" &&
				isAmong(keys[s.depth].Value(), gained)
		})
	})
}

var ownName = regexp.MustCompile(`(?i)^(name|path|bucket|identifier|user|user_?name|email)$`)

// identify reports whether the delete and the create agree in a string that identifies the object.
func (t *planTexts) identify(m match) bool {
	to, planned := m.to[0].address, m.to[0].values[0]
	isName := func(path attr.Path) bool { return len(path) == 1 && path[0] == "name" }
	if !detect.IsLogical(to.Type) && slices.ContainsFunc(t.distinct(m.to[0]), isName) {
		return true
	}
	keys := slices.Concat(changedKeys(m.from.address, to))
	return slices.ContainsFunc(t.fromKey(m), func(path attr.Path) bool {
		if ownName.MatchString(path[len(path)-1]) || mentions(planned.Get(path...), keys) {
			return true
		}
		// A setting that differs in every instance, such as an address range, is enough if the object holds no data.
		instances := len(t.instances()[to.Block()])
		return instances > 1 && len(t.values(blockArgument{to.Block(), path[0]})) == instances &&
			t.pass.LossOf(to, m.from.values[0]).Holds == ""
	})
}

func hasText(v attr.Value) bool {
	return slices.ContainsFunc(v.Strings(), func(text string) bool { return text != "" })
}

var separators = regexp.MustCompile(`[^\pL\pN]+`)

func wordsOf(text string) []string { return strings.Fields(separators.ReplaceAllString(text, " ")) }

// placesOf lists the positions of the words that spell one of the for_each keys.
func placesOf(keys []attr.Value, words []string) (places []int) {
	for _, key := range lists.Where(keys, func(key attr.Value) bool { return key.Kind() == attr.KindString }) {
		spelling := wordsOf(key.Text())
		for start := 0; start+len(spelling) <= len(words); start++ {
			if slices.Equal(words[start:start+len(spelling)], spelling) {
				for i := range spelling {
					places = append(places, start+i)
				}
			}
		}
	}
	return places
}

func mentions(v attr.Value, keys []attr.Value) bool {
	return slices.ContainsFunc(v.Strings(), func(text string) bool { return len(placesOf(keys, wordsOf(text))) > 0 })
}
