package resource

import (
	"context"
	"fmt"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

const (
	importsFile = "imports.tf"
	removedFile = "removed.tf"
)

// A handOver says which objects of a root can be moved to a new address with a removed block and an import
// block. Unlike a write to the state, these blocks go through code review and an apply.
type handOver struct {
	pass *detect.Pass
	// obstacles has the reason for each object that the blocks cannot move.
	obstacles map[addrs.Address]string
	unmovable []string
}

// newHandOver checks each match. takerOf returns the Pass of the root that has the match's create.
func newHandOver(pass *detect.Pass, matches []match, takerOf func(match) *detect.Pass) *handOver {
	h := &handOver{pass: pass, obstacles: map[addrs.Address]string{}}
	staying := map[addrs.Address]int{}
	for _, object := range pass.State.Managed() {
		staying[object.Address.Block()]++
	}
	for _, m := range matches {
		h.obstacles[m.from.address] = h.obstacleTo(m, takerOf(m))
		if h.obstacles[m.from.address] == "" {
			staying[m.from.address.Block()]--
		}
	}
	for _, m := range matches {
		from := m.from.address
		if h.obstacles[from] == "" && (staying[from.Block()] != 0 || pass.Config.Resource(from) != nil) {
			h.obstacles[from] = "a removed block applies to a whole resource, and not all of " +
				from.Block().String() + " is moved"
		}
		if h.obstacles[from] != "" {
			h.unmovable = append(h.unmovable, from.String())
		}
	}
	return h
}

func (h *handOver) obstacleTo(m match, taker *detect.Pass) string {
	secrets := generatedSecrets(m.from.values[0], taker.Plan.Change(m.to[0].address).After(),
		taker.Config.Resource(m.to[0].address))
	switch {
	case !h.pass.Engine.HasRemovedBlocks() || !taker.Engine.HasImportBlocks():
		return "they need Terraform or OpenTofu 1.7 or later"
	case len(secrets) > 0:
		return "an import may not restore the secret in " + words.And(secrets)
	case importIDOf(taker, m) == "":
		return "the object cannot be imported"
	}
	return ""
}

// generatedSecrets lists the sensitive attributes that the configuration does not set, and so cannot restore.
func generatedSecrets(live, planned attr.Value, block *tfconfig.Resource) []string {
	return lists.Where(live.Keys(), func(name string) bool {
		return strings.Join(live.Get(name).Secrets(), "") != "" && planned.Get(name).IsUnknown() &&
			block.Arguments[name] == nil
	})
}

func importIDOf(taker *detect.Pass, m match) string {
	resourceType, live := m.to[0].address.Type, m.from.values[0]
	entry, _ := taker.Project.ImportID(resourceType)
	if ids := entry.Candidates(live); len(ids) > 0 {
		return ids[0]
	}
	if id := live.Get("id"); !id.IsSensitive() && !entry.NoImporter &&
		(!detect.IsLogical(resourceType) || resourceType == "terraform_data") {
		return id.Text()
	}
	return ""
}

// edit returns the fix that adds the two blocks, or adds to the finding the reason why there is no such fix. The
// removed block comes first, because an import without it would leave the delete in the plan.
func (h *handOver) edit(m match, taker *detect.Pass, root fix.Root, f *detect.Finding) (fix.Fix, bool) {
	from, to := m.from.address, m.to[0].address
	if why := h.obstacles[from]; why != "" {
		f.Evidence = append(f.Evidence, "a removed block and an import block cannot move it: "+why)
		return fix.Fix{}, false
	}
	adding := func(root fix.Root, file string, block hcledit.Block, kept addrs.Address) fix.Step {
		return fix.Edit{
			Root: root, File: file, Protects: []addrs.Address{kept},
			Changes: []hcledit.Change{hcledit.Append{Blocks: []hcledit.Block{block}}},
		}
	}
	offered := fix.Fix{Kind: fix.KindEdit, Risk: fix.Review, Title: "Add a removed block and an import block"}
	if h.pass.Plan.Change(from).Action != tfplan.Forget {
		engine := h.pass.Engine
		removed := hcledit.Removed{From: from.Block().String(), Bare: engine.IsOpenTofu() && !engine.AtLeast("1.10")}
		offered.Steps = append(offered.Steps, adding(fix.OwnRoot, removedFile, removed, from))
	}
	imported := hcledit.Import{To: to.String(), ID: importIDOf(taker, m)}
	offered.Steps = append(offered.Steps, adding(root, importsFile, imported, to))
	if len(h.unmovable) > 0 {
		offered.Afterwards = fmt.Sprintf("These blocks cannot move %s, which the next apply would still destroy. ",
			words.Few(h.unmovable, detect.MaxListed))
	}
	return offered, true
}

func (x *exchange) blocksFor(transfers []transfer) *handOver {
	transfers = lists.Where(transfers, func(t transfer) bool { return !t.arrived })
	return newHandOver(x.parties[0].pass, lists.Map(transfers, func(t transfer) match { return t.match }),
		func(m match) *detect.Pass { return x.takers[m.to[0]].pass })
}

// offerBlocks adds the edit to a transfer's finding.
func (x *exchange) offerBlocks(ctx context.Context, h *handOver, t transfer, f *detect.Finding) {
	taker := x.takers[t.to[0]]
	offered, ok := h.edit(t.match, taker.pass, fix.Root(taker.name), f)
	if !ok {
		return
	}
	// The import block also applies to the other workspaces of the receiving root.
	theirs := offered.Steps[len(offered.Steps)-1].(fix.Edit)
	theirs.Root = fix.OwnRoot
	weighed := detect.Finding{Fixes: []fix.Fix{{Steps: []fix.Step{theirs}}}}
	taker.pass.WeighOtherEnvironments(ctx, &weighed)
	offered.Objection = weighed.Fixes[0].Objection
	offered.Afterwards += "Merge the change, and then apply both roots. Until then, the old root manages the objects."
	f.Fixes = append(f.Fixes, offered)
}
