package detect

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tfrepair/internal/attr"
	"tfrepair/internal/disk"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// An originTracer follows destructions upstream, from one resource to the next.
type originTracer struct {
	*Pass
	mu           sync.Mutex
	destructions map[*tfplan.Change]Destruction
	origins      map[string]Origin
}

// once computes an origin the first time that it is needed. The placeholder ends the recursion
// if a saved plan is read with a configuration that has a cycle.
func (t *originTracer) once(name string, find func() Origin) Origin {
	if _, started := t.origins[name]; !started {
		t.origins[name] = Origin{Key: name}
		t.origins[name] = find()
	}
	return t.origins[name]
}

// renewing lists the arguments whose purpose is to trigger a replacement.
var renewing = []string{"keepers", "triggers", "triggers_replace", "rotate_when_changed"}

func (t *originTracer) destruction(change *tfplan.Change) Destruction {
	if known, started := t.destructions[change]; started {
		return known
	}
	addr := change.Address
	self := Link{Address: addr.String(), Location: t.Config.Location(addr)}
	d := Destruction{Change: change, Origins: []Origin{{
		Key: addr.Resource().String(), Says: "the plan does not say why", Chain: []Link{self},
	}}}
	t.destructions[change] = d
	own := func(kind OriginKind, key, says string) []Origin {
		return []Origin{{Kind: kind, Key: key, Says: says, Chain: []Link{self}, Address: addr}}
	}
	switch reason := change.Reason; {
	case change.Action == tfplan.Delete && t.Destroying:
		d.Origins, d.Asked = own(OriginRequest, "-destroy", "this is a destroy plan"), true
	case change.Action == tfplan.Delete:
		d.Origins = []Origin{t.removal(change).then(self)}
		d.Asked = reason != "delete_because_wrong_repetition" && reason != "delete_because_no_move_target" &&
			!d.Origins[0].foreign()
	case reason == "replace_by_request":
		d.Origins, d.Asked = own(OriginRequest, "-replace", "the plan was made with -replace"), true
	case reason == "replace_because_tainted":
		d.Origins = own(OriginTaint, addr.String(), addr.String()+" is tainted")
	case reason == "replace_by_triggers":
		self.Attribute = "replace_triggered_by"
		d.Origins, d.Asked = []Origin{t.trigger(addr).then(self)}, true
	case len(change.ReplacePaths) > 0:
		d.Forcing = t.forcing(change)
		d.Origins = lists.Map(d.Forcing, func(path attr.Path) Origin { return t.argument(change, path) })
		d.Asked = !slices.ContainsFunc(d.Forcing, func(path attr.Path) bool {
			return !slices.Contains(renewing, path[0])
		})
	}
	// The user did not ask for a replacement that happens only because a value cannot be read yet.
	d.Asked = d.Asked && !slices.ContainsFunc(d.Origins, func(o Origin) bool { return o.Kind == OriginDeferred })
	t.destructions[change] = d
	return d
}

// forcing returns the attributes that force a replacement, except those that are unknown only because of it.
func (t *originTracer) forcing(change *tfplan.Change) []attr.Path {
	paths := lists.Where(change.ReplacePaths, func(path attr.Path) bool { return len(path) > 0 })
	slices.SortFunc(paths, slices.Compare)
	causes := lists.Where(paths, func(path attr.Path) bool {
		before, after := change.Before().Get(path...), change.After().Get(path...)
		return !Identical(before, after) && (!after.HasUnknown() || t.sets(change.Address, path[0]))
	})
	if len(causes) > 0 {
		return causes
	}
	if len(paths) > 0 {
		return paths
	}
	return []attr.Path{{"id"}}
}

func (t *originTracer) sets(addr addrs.Address, name string) bool {
	resource := t.Config.Resource(addr)
	return resource != nil && (resource.Arguments[name] != nil || len(resource.Blocks[name]) > 0)
}

// removal returns why an instance is no longer declared.
func (t *originTracer) removal(change *tfplan.Change) Origin {
	addr := change.Address
	return t.once("delete "+addr.Resource().String(), func() Origin {
		if t.NoConfig {
			says := "the plan gives the reason " + cmp.Or(change.Reason, "that it is no longer declared")
			return Origin{Kind: OriginRemoved, Key: addr.Resource().String(), Says: says}
		}
		block, argument, source := t.SourceOfRepetition(addr)
		if argument == "" {
			origin := Origin{Kind: OriginRemoved, Key: block, Says: "the configuration no longer declares " + block}
			return t.fromDownload(origin, addr.Module)
		}
		at := source.Location
		if len(source.Way) > 0 || source.Kind == eval.FromResource {
			at = addrs.Location{}
		}
		origin := t.fromSource(source, block,
			attr.Value{}).then(Link{Address: block, Attribute: argument, Location: at})
		origin.Says = fmt.Sprintf("the %s of %s no longer includes this instance; %s", argument, block, origin.Says)
		return t.fromDownload(origin, addr.Module)
	})
}

// trigger returns the origin of the change that activated a replace_triggered_by.
func (t *originTracer) trigger(addr addrs.Address) Origin {
	var triggers []tfconfig.ReplaceTrigger
	if resource := t.Config.Resource(addr); resource != nil {
		triggers = resource.ReplaceTriggers()
	}
	for _, trigger := range triggers {
		named := trigger.Resource
		named.Module = addr.Module
		if trigger.OwnKey {
			named.Key = addr.Key
		}
		for _, change := range t.Plan.Active() {
			if change.Address != named && change.Address.Resource() != named || change.Action == tfplan.Create {
				continue
			}
			if trigger.Attribute == "" {
				return t.changeOf(change)
			}
			if !Identical(change.Before().Get(trigger.Attribute), change.After().Get(trigger.Attribute)) {
				return t.attribute(change.Address, trigger.Attribute)
			}
		}
	}
	return Origin{Key: addr.Resource().String(), Says: "its replace_triggered_by was triggered"}
}

// argument returns the origin of an argument's planned value, whether or not the configuration sets the argument.
func (t *originTracer) argument(change *tfplan.Change, path attr.Path) Origin {
	addr := change.Address
	return t.once(addr.String()+" "+path.String(), func() Origin {
		before, after := change.Before().Get(path...), change.After().Get(path...)
		self := linkOf(addr.String(), path.String(), before, after, t.Config.Location(addr))
		if resource := t.Config.Resource(addr); resource != nil && resource.Argument(path...) != nil {
			self.Location = resource.Argument(path...).Location
		}
		if outside := t.Plan.Drifted(addr); outside != nil && !after.HasUnknown() &&
			Satisfies(outside.Before().Get(path...), after) {
			return t.drifted(addr, path.String()).then(self)
		}
		source := t.SourceOf(change, path)
		origin := t.fromSource(source, addr.Block().String()+"."+path.String(), after)
		if change.Importing && origin.Kind == OriginValue {
			origin.Says = fmt.Sprintf("the imported value of %s differs from the configuration; %s", path, origin.Says)
		}
		if len(source.Way) == 0 && origin.Kind == OriginValue && source.Kind != eval.FromResource {
			self.Location = source.Location
		}
		return t.fromDownload(origin.then(self), addr.Module)
	})
}

// fromDownload makes an origin inside a downloaded module start at the call of that module. The call
// is the nearest line that the user wrote, and that an annotation can point to.
func (t *originTracer) fromDownload(origin Origin, module addrs.Module) Origin {
	isDownloaded := func(file string) bool {
		return strings.HasPrefix(disk.Resolve(t.Dir, file), t.DataDir+string(filepath.Separator))
	}
	if len(origin.Chain) > 0 && (origin.Kind != OriginValue || !isDownloaded(origin.Chain[0].Location.File)) {
		return origin
	}
	calls := module.Calls()
	for i, call := range calls {
		name := addrs.ModuleOf(calls[:i+1])
		if called := t.Config.Module(name); called == nil || !isDownloaded(called.Dir) {
			continue
		}
		body := t.Config.Module(addrs.ModuleOf(calls[:i])).Calls[call.Name]
		if pin := cmp.Or(body.Arguments["version"], body.Arguments["source"]); pin != nil {
			origin.downloaded = true
			origin.Says += fmt.Sprintf("; %s is a downloaded module, so check its version and its inputs",
				name.Static())
			origin.Chain = slices.Concat([]Link{{Address: string(name.Static()), Location: pin.Location}}, origin.Chain)
		}
		break
	}
	return origin
}

func (t *originTracer) drifted(addr addrs.Address, attribute string) Origin {
	return Origin{
		Kind: OriginOutside, Key: addr.String(), Address: addr,
		Says: fmt.Sprintf("the %s of %s was changed outside Terraform", attribute, addr),
	}
}

// fromSource returns the origin for the source of an argument. The argument has the name subject and the value planned.
func (t *originTracer) fromSource(source eval.Source, subject string, planned attr.Value) Origin {
	origin := Origin{Kind: OriginValue, Key: source.Location.String(), Source: source}
	switch source.Kind {
	case eval.FromResource:
		origin = t.attribute(source.Flow.From, source.Flow.Attribute)
	case eval.FromLiteral:
		origin.Says = "the value is written at " + origin.Key
	case eval.FromOutside:
		origin.Key = source.Way[0].Name
		origin.Says = fmt.Sprintf("%s is set outside the configuration, %s", origin.Key, source.Outside)
	case eval.FromDefault:
		origin.Key = subject
		origin.Says = "the configuration does not set the argument: it was removed, or the provider has a new default"
	case eval.FromExpression:
		origin.Says = "the value is computed at " + origin.Key
		if len(source.Inputs) > 0 {
			origin.Says += ", so the change is there or in " + words.Few(source.Inputs, MaxListed)
		}
	default:
		return Origin{Key: subject, Says: "the configuration is not available, so the value cannot be traced"}
	}
	return origin.then(lists.Map(source.Way, func(hop eval.Hop) Link {
		// A string that the plan does not show, such as the input of a hash, may be a secret that is
		// not marked sensitive.
		shown := !hop.From.IsUnknown() || hop.To.Kind() == attr.KindBool || hop.To.Kind() == attr.KindNumber ||
			hop.To.Text() != "" && strings.Contains(planned.Text(), hop.To.Text())
		if hop.To.IsUnknown() || !shown {
			return Link{Address: hop.Name, Location: hop.Location}
		}
		return linkOf(hop.Name, "", hop.From, hop.To, hop.Location)
	})...)
}

// attribute returns why another resource's attribute will differ from its value at the last apply.
func (t *originTracer) attribute(addr addrs.Address, name string) Origin {
	from, to := t.Values(addr, name)
	self := linkOf(addr.String(), name, from, to, t.Config.Location(addr))
	switch change := t.Plan.Change(addr); {
	case addr.Data:
		return t.once(addr.String(), func() Origin { return t.dataSource(addr) }).then(self)
	case change == nil || change.Action == tfplan.NoOp:
		return t.drifted(addr, name).then(self)
	case change.Action != tfplan.Create && t.sets(addr, name) && !Identical(change.Before().Get(name), to):
		origin := t.argument(change, attr.Path{name})
		origin.Indirect = origin.Indirect || change.Action.Destroys()
		return origin
	default:
		return t.changeOf(change).then(self)
	}
}

// changeOf returns the origin of any planned change.
func (t *originTracer) changeOf(change *tfplan.Change) Origin {
	addr := change.Address
	if change.Action.Destroys() {
		d := t.destruction(change)
		origin := d.Origins[0]
		origin.Indirect, origin.alongside = true, d.keys()
		return origin
	}
	for _, difference := range change.Diff() {
		if change.Action != tfplan.Create && len(difference.Path) > 0 && t.sets(addr, difference.Path[0]) {
			return t.argument(change, difference.Path[:1])
		}
	}
	origin := Origin{Kind: OriginNew, Key: addr.String(), Says: fmt.Sprintf("the plan will %s %s", change.Action, addr)}
	if outside := t.Plan.Drifted(addr); outside != nil && outside.Action == tfplan.Delete {
		origin.Kind, origin.Says = OriginOutside, addr.String()+" has expired or was deleted, and is created again"
		origin.Indirect = true
	}
	return origin
}

// dataSource returns why a data source has a different result, or has no result until apply.
func (t *originTracer) dataSource(addr addrs.Address) Origin {
	change := t.Plan.Change(addr)
	if change == nil || change.Action != tfplan.Read {
		return t.newAnswer(addr)
	}
	if change.Reason == "read_because_config_unknown" {
		for _, name := range change.After().Keys() {
			if t.sets(addr, name) && change.After().Get(name).HasUnknown() {
				origin := t.argument(change, attr.Path{name})
				origin.Says += fmt.Sprintf("; %s is read only during apply, because its %s is not known yet",
					addr, name)
				return origin
			}
		}
	}
	origin := Origin{Kind: OriginDeferred, Key: addr.Block().String()}
	origin.Says = fmt.Sprintf("the value may not change: it is unknown only because %s is read during apply",
		addr)
	deferrals := t.Deferrals(addr)
	if len(deferrals) == 0 {
		return origin
	}
	origin.Pending = lists.Map(deferrals, func(d eval.Deferral) *tfplan.Change { return d.Change })
	first := deferrals[0]
	origin.Key = first.Change.Address.Block().String()
	origin.Says += fmt.Sprintf(", after the pending %s of %s", first.Change.Action, first.Change.Address)
	origin.Chain = []Link{{Address: first.Change.Address.String(), Location: t.Config.Location(first.Change.Address)}}
	if first.DependsOn.IsZero() {
		return origin
	}
	origin.Says += ", because of the depends_on at " + first.DependsOn.String()
	return origin.then(Link{Address: "depends_on", Location: first.DependsOn})
}

// newAnswer distinguishes a data source whose arguments changed from a data source whose object changed.
func (t *originTracer) newAnswer(addr addrs.Address) Origin {
	stored, read := t.Values(addr, "")
	for _, name := range read.Keys() {
		if t.sets(addr, name) && !stored.IsNull() && !Equivalent(stored.Get(name), read.Get(name)) {
			return t.argument(tfplan.NewRead(addr, stored, read), attr.Path{name})
		}
	}
	return Origin{
		Kind: OriginOutside, Key: addr.String(), Says: addr.String() + " returns a different result than at the last " +
			"apply",
	}
}
