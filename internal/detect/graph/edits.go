package graph

import (
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfstate"
)

// stored lists the instances in the state that a block's from or to address names.
func (f fault) stored(named func(addrs.Address) bool) []addrs.Address {
	return lists.Where(tfstate.Addresses(f.pass.State.Current()), func(addr addrs.Address) bool {
		return !addr.Data && named(addr)
	})
}

// declared lists the instances in the configuration that a block's from or to address names.
func (f fault) declared(named func(addrs.Address) bool) []addrs.Address {
	return lists.Where(f.pass.Declared(func(block addrs.Address) bool { return !block.Data }), named)
}

// others lists the other blocks of a type in the same module that keep accepts.
func (f fault) others(blockType string, keep func(tfconfig.Statement) bool) []tfconfig.Statement {
	return lists.Where(f.all, func(s tfconfig.Statement) bool {
		return s.Type == blockType && s.Module == f.Module && s.Body != f.Body && keep(s)
	})
}

// named lists the instances in the state that any of the blocks names. A failed plan does not show the
// pending changes, so an edit must protect these instances explicitly against a destroy.
func (f fault) named(blocks ...tfconfig.Statement) []addrs.Address {
	return f.stored(func(addr addrs.Address) bool {
		return slices.ContainsFunc(blocks, func(s tfconfig.Statement) bool { return s.Takes(addr) || s.Gives(addr) })
	})
}

func turnedOff(s tfconfig.Statement) hcledit.TurnOff {
	return hcledit.TurnOff{Type: s.Type, From: s.Written("from"), To: s.Written("to")}
}

// turnOff returns the fix that comments out a block.
func (f fault) turnOff(s tfconfig.Statement) fix.Fix {
	return editFix("Comment out "+describe(s), s.Location, turnedOff(s), f.named(s, f.Statement))
}

// undeclare returns the fix that comments out the block which declares From, if that block is in the same module.
func (f fault) undeclare() []fix.Fix {
	module, resource := f.pass.Config.Modules[f.Module], f.From.Resource
	var at addrs.Location
	var change hcledit.TurnOff
	switch calls := f.From.Module.Calls(); {
	case module.Resources[resource] != nil && !resource.Data:
		at = module.Resources[resource].Location
		change = hcledit.TurnOff{Type: "resource", Labels: []string{resource.Type, resource.Name}}
	case len(calls) == 1 && calls[0].Key == "" && module.Calls[calls[0].Name] != nil:
		at = module.Calls[calls[0].Name].Location
		change = hcledit.TurnOff{Type: "module", Labels: []string{calls[0].Name}}
	default:
		return nil
	}
	return []fix.Fix{editFix("Comment out the block that declares "+f.From.String(), at, change, f.named(f.Statement))}
}

func editFix(title string, at addrs.Location, change hcledit.TurnOff, protects []addrs.Address) fix.Fix {
	return fix.Fix{
		Kind: fix.KindEdit, Risk: fix.Review, Title: title,
		Steps: []fix.Step{fix.Edit{File: at.File, Changes: []hcledit.Change{change}, Protects: protects}},
	}
}

// onRequest marks fixes between which only the configuration's author can choose.
func onRequest(fixes ...fix.Fix) []fix.Fix {
	return lists.Map(fixes, func(offered fix.Fix) fix.Fix {
		offered.OnRequest = true
		return offered
	})
}
