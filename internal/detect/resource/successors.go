package resource

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// A succession says which new resources in the configuration correspond to state entries that no plan can read. A
// failed plan has no changes to pair, so the creates come from a plan without those entries.
type succession struct {
	// successors has the one-to-one matches.
	successors map[addrs.Address]addrs.Address
	// possible has, for each other entry, the new resources that may be the same object.
	possible map[addrs.Address][]addrs.Address
	// unknown is the reason why that plan may not show every create.
	unknown error
}

// A likeness reports whether a new resource is the same object as an entry. named is set if
// both have the same name and keys.
type likeness func(entry *tfstate.Object, create *candidate, named bool) bool

func planWithout(ctx context.Context, pass *detect.Pass, unreadable []*tfstate.Object) (*tfplan.Plan, error) {
	none := &tfplan.Plan{Missing: true}
	if pass.Plan.Saved {
		return none, errNeedsNewPlan
	}
	state, err := pass.State.Without(tfstate.Addresses(unreadable)...)
	if err != nil {
		return none, err
	}
	plan, err := pass.Speculate(ctx, terraform.PlanRequest{NoRefresh: true, Overlay: terraform.Overlay{State: state}})
	switch {
	case err != nil:
		return none, err
	case plan.Failed():
		return plan, fmt.Errorf("a plan without the entries fails: %s", plan.Diagnostics.Errors())
	case pass.Targeted || pass.Destroying:
		return plan, errors.New("the plan is a targeted plan or a destroy plan")
	}
	return plan, nil
}

// successionOf pairs by the whole name first, then by the name and the keys in any module, and then by values alone.
func successionOf(entries []*tfstate.Object, creates []*candidate, alike likeness) succession {
	s := succession{successors: map[addrs.Address]addrs.Address{}, possible: map[addrs.Address][]addrs.Address{}}
	taken := map[addrs.Address]bool{}
	for _, nameOf := range []func(addrs.Address) string{fullName, keyedName, func(addrs.Address) string { return "" }} {
		byName := map[string][]*candidate{}
		for _, create := range lists.Where(creates, func(c *candidate) bool { return !taken[c.address] }) {
			byName[nameOf(create.address)] = append(byName[nameOf(create.address)], create)
		}
		matches, matchCounts := map[*tfstate.Object][]addrs.Address{}, map[addrs.Address]int{}
		for _, entry := range entries {
			if entry.Deposed != "" || entry.Address.Data || !s.successors[entry.Address].IsZero() {
				continue
			}
			name := nameOf(entry.Address)
			for _, create := range byName[name] {
				if alike(entry, create, name != "") {
					matches[entry] = append(matches[entry], create.address)
					matchCounts[create.address]++
				}
			}
		}
		for entry, found := range matches {
			s.possible[entry.Address] = found
			if len(found) == 1 && matchCounts[found[0]] == 1 {
				s.successors[entry.Address], taken[found[0]] = found[0], true
				delete(s.possible, entry.Address)
			}
		}
	}
	return s
}

func fullName(addr addrs.Address) string { return addr.Module.Qualify(addr.Name + string(addr.Key)) }

func keyedName(addr addrs.Address) string {
	return fmt.Sprint(addr.Name, lists.Where(keysByDepth(addr), func(key addrs.Key) bool { return key != "" }))
}

// addSameNames adds, as possible successors, the blocks that have an entry's name and no instance in the state.
// Their values may have been edited, or the plan may have failed before it reached them.
func (s succession) addSameNames(pass *detect.Pass, entries []*tfstate.Object, sameType bool) {
	held := lists.Set(lists.Map(pass.State.Objects, func(o *tfstate.Object) addrs.Address { return o.Address.Block() }))
	for _, successor := range s.successors {
		held[successor.Block()] = true
	}
	byName := map[string][]addrs.Address{}
	for path, module := range pass.Config.Modules {
		for block := range module.Resources {
			block.Module = path
			if !held[block] && !block.Data {
				byName[block.Name] = append(byName[block.Name], block)
			}
		}
	}
	for _, entry := range entries {
		addr := entry.Address
		if addr.Data || !s.successors[addr].IsZero() || len(s.possible[addr]) > 0 {
			continue
		}
		s.possible[addr] = lists.Where(byName[addr.Name], func(block addrs.Address) bool {
			return block.Type == addr.Type || !sameType && pass.ProviderOf(block).Type == entry.Provider.Type
		})
		slices.SortFunc(s.possible[addr], addrs.Address.Compare)
	}
}

// describe adds what is known of the entries' successors to a finding. It reports
// whether the plan would, or might, create one of the objects again if it were forgotten.
func (s succession) describe(finding *detect.Finding, entries []*tfstate.Object) (recreates bool) {
	var lines []string
	for _, addr := range detect.InstancesOf(entries) {
		if successor := s.successors[addr]; !successor.IsZero() {
			lines = append(lines, fmt.Sprintf("%s is now declared as %s", addr, successor))
			finding.Covers = append(finding.Covers, successor)
		} else if possible := s.possible[addr]; len(possible) > 0 {
			lines = append(lines, fmt.Sprintf("%s may now be %s, but the match is not certain",
				addr, words.Few(words.Of(possible), 3)))
		}
	}
	finding.Evidence = append(finding.Evidence, words.Lines(lines, detect.MaxListed)...)
	if s.unknown != nil && !detect.OnlyData(entries) {
		finding.Evidence = append(finding.Evidence,
			"could not see everything that the plan would create instead: "+s.unknown.Error())
	}
	return len(lines) > 0
}
