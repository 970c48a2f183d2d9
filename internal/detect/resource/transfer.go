package resource

import (
	"cmp"
	"context"
	"fmt"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

const mergeFirst = "Merge the change to both roots' code before anyone else applies. With the old code, the old root " +
	"would create the objects again, and the new root would destroy them."

// findExchange returns nil if no object can be moving between this root and another root.
func findExchange(ctx context.Context, search *renameSearch, renames []rename) (*exchange, []detect.Finding) {
	if len(search.pass.Others) == 0 || search.pass.Destroying {
		return nil, nil
	}
	own := newParty("", search, lists.Map(renames, func(r rename) match { return r.match }))
	peers, unplanned := peersOf(ctx, own, renames)
	if len(peers) == 0 {
		return nil, unplanned
	}
	return exchangeAmong(append([]*party{own}, peers...)), unplanned
}

// findings reports each transfer in the root that the object leaves. In the receiving root, a
// hidden finding covers the create, so that other rules do not report it.
func (x *exchange) findings(ctx context.Context) []detect.Finding {
	own := x.parties[0]
	leaving := lists.Where(x.transfers, func(t transfer) bool { return t.giver == own })
	blocks := x.blocksFor(lists.Where(leaving, transfer.isOneToOne))
	findings := lists.Map(leaving, func(t transfer) detect.Finding { return x.finding(ctx, t, blocks) })
	for _, t := range x.transfers {
		if to := t.to[0]; t.isOneToOne() && x.takers[to] == own {
			findings = append(findings, detect.Finding{
				Address: to.address, Subject: t.from.address.String(), Covers: []addrs.Address{to.address},
				ReportedIn: t.giver.name,
			})
		}
	}
	return findings
}

func (at place) String() string { return at.Address.String() + " in the root " + at.name }

func (x *exchange) finding(ctx context.Context, t transfer, blocks *handOver) detect.Finding {
	pass, from, to := t.giver.pass, t.from.address, x.placeOf(t.to[0])
	f := detect.Finding{
		Address: from, Severity: detect.Warning, Covers: []addrs.Address{from}, Title: "Moved to another root",
		Summary: fmt.Sprintf("%s is now %s, so the next applies would destroy it here and create it there", from, to),
		Sides:   detect.Sides{Config: to.String(), State: from.String()},
		Advice:  mergeFirst,
	}
	pass.AddCause(&f)
	f.Group = "the move to the root " + to.name
	change := pass.Plan.Change(from)
	if change.Action == tfplan.Forget {
		f.Summary = fmt.Sprintf("%s is now %s, so the next applies would forget it here and create it there", from, to)
	}
	switch {
	case t.arrived:
		f.Title = "Half moved to another root"
		f.Summary = fmt.Sprintf("the object of %s is already %s, but the next apply here would destroy it", from, to)
		f.Evidence = []string{"both states have the object, which happens when a transfer is interrupted"}
		f.Fixes = []fix.Fix{x.fixOf(t, t.to[0], "Finish the transfer: forget it here")}
	case t.isOneToOne():
		f.Evidence = t.grounds(to.pass, filledIn(to.pass.Plan.Change(to.Address).After(), t.to[0].values[0]))
		if t.follows {
			f.Evidence = append(f.Evidence,
				"it uses an object that also moves, and must be moved together with that object or after it")
		}
		f.Fixes = []fix.Fix{x.fixOf(t, t.to[0], "Move it to the state of the root "+to.name)}
		x.offerBlocks(ctx, blocks, t, &f)
	default:
		x.describeCandidates(t, &f)
	}
	return weighData(pass, change, f)
}

func (x *exchange) describeCandidates(t transfer, f *detect.Finding) {
	from := t.from.address
	f.Title, f.Group, f.Sides = "Possibly moved to another root", "the possible move of "+from.String(), detect.Sides{}
	f.Summary = fmt.Sprintf("the plan destroys %s, and another root creates a matching resource, "+
		"but the match is ambiguous", from)
	f.Evidence = detect.Listed(t.to, func(to *candidate) string { return "it may now be " + x.placeOf(to).String() })
	if t.deletes > 1 {
		f.Evidence = append(f.Evidence, "other destroyed objects match equally well")
	}
	f.Advice = "If it has moved, choose its new address in the app, or give the address with a flag such as " +
		pairFlag(from, t.to[0].address) + ". " + mergeFirst
	for _, to := range t.to[:min(len(t.to), detect.MaxListed)] {
		offered := x.fixOf(t, to, "Treat it as moved to "+x.placeOf(to).String())
		offered.Guess = true
		f.Fixes = append(f.Fixes, offered)
	}
}

func (x *exchange) fixOf(t transfer, to *candidate, title string) fix.Fix {
	taker, stored := x.takers[to], storedAt(t.giver.pass.Plan.Change(t.from.address))
	steps := []fix.Step{
		fix.Receive{
			Root: fix.Root(taker.name), Relocation: fix.Relocation{From: stored, To: to.address},
			Provider: taker.pass.ProviderOf(to.address), MayReplace: t.basis == byUser, Arrived: t.arrived,
		},
		fix.Forget{Addresses: []addrs.Address{stored}},
	}
	return fix.Fix{Kind: fix.KindTransfer, Risk: fix.Review, Title: title, Steps: steps, Afterwards: mergeFirst}
}

// nearMatches compares each unpaired delete with the other roots' creates of the same type.
func (x *exchange) nearMatches() map[addrs.Address][]nearMatch {
	own, found := x.parties[0], map[addrs.Address][]nearMatch{}
	for _, peer := range x.parties[1:] {
		creates := map[string][]*tfplan.Change{}
		for _, change := range peer.takes {
			if alike := creates[change.Address.Type]; !x.taken[place{peer, change.Address}] &&
				len(alike) < maxCompared {
				creates[change.Address.Type] = append(alike, change)
			}
		}
		for _, from := range own.gives {
			for _, change := range creates[from.address.Type] {
				near := whyNotPaired(own.pass, own.pass.Plan.Change(from.address), peer.pass, change)
				near.where = " in the root " + peer.name
				if near.distance == 0 &&
					from.kind != peer.kindOf(change.Address, peer.pass.ProviderOf(change.Address)) {
					near.why = "the providers of the two roots are not known to have the same settings"
				}
				near.why = cmp.Or(own.otherEnvironment(peer), near.why)
				found[from.address] = append(found[from.address], near)
			}
		}
	}
	return found
}
