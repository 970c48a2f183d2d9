package adopt

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/adopt/stateonly"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfplan"
)

// A plannedCreate is a create in the plan whose object may exist, and what the search has
// learnt about it so far.
type plannedCreate struct {
	addr           addrs.Address
	change         *tfplan.Change  // in the user's own plan
	entry          config.ImportID // zero if the catalogue lacks the type
	lookUps        []config.LookUp
	logged         logRecord
	settings       attr.Value // the arguments that its block sets
	inputs         []input
	flows          []eval.Flow // from all resources, even those whose values are known
	ignored        detect.IgnoredChanges
	preventDestroy bool
	// covered is set if another rule reports the create. Its object is only read, for the lost values in it.
	covered bool

	// planned is the object that would be created, given the imports so far.
	planned attr.Value
	// occupant is the object that has the same name in the cluster, if the create is a Kubernetes object.
	occupant detect.Occupant
	// managedBy, if set, asks the cluster whether an owner manages the occupant.
	managedBy func(detect.Owner) (holds, known bool)

	trial          *candidate // goes into the next plan
	attempts       []attempt  // the candidates that did not import
	listed         bool       // the result of a query has been compared with the create
	lookedUp       bool       // a data source has been read for the create
	absent         bool       // the query or the data source found no similar object
	equalMatches   []string   // listed objects that match equally well
	partial        bool       // the listed objects agree only in part, so they may not block the create
	conflicting    string     // an object that a look-up found, for a type with no importer
	obstacle       error      // why a source could not be used
	awaitsDeletion bool       // a deleted secret has its name
	match          *match
	// conclusion is set if no import can adopt the object, as for a Vault CA, and its entry was not recovered either.
	conclusion *searchResult

	result *searchResult
}

// findCreates returns the creates to search for. It includes their parents, which are the creates that they
// take unknown values from, because an object is not adopted without its parents.
func findCreates(ctx context.Context, pass *detect.Pass) map[addrs.Address]*plannedCreate {
	creates, log := map[addrs.Address]*plannedCreate{}, readLog(pass.Log)
	finder := newInputFinder(pass)
	var add func(*tfplan.Change)
	add = func(change *tfplan.Change) {
		addr := change.Address
		if creates[addr] != nil || !adoptable(pass, change) && !coveredWithLostSecret(pass, change) {
			return
		}
		block := pass.Configured(addr)
		s := &plannedCreate{
			addr: addr, change: change, planned: change.After(), logged: log.of(addr), settings: block.Settings,
			flows: block.Flows, covered: pass.Covered(addr),
		}
		s.entry, _ = pass.Project.ImportID(addr.Type)
		s.lookUps = pass.Project.LookUps(addr.Type)
		for _, l := range s.lookUps {
			if !s.entry.NoImporter { // without an importer, this applies only once the look-up finds an object
				s.entry.SecondCreate = cmp.Or(s.entry.SecondCreate, l.SecondCreate)
			}
		}
		if resource := pass.Config.Resource(addr); resource != nil {
			s.ignored, s.preventDestroy = pass.IgnoredChanges(addr), resource.Lifecycle().PreventDestroy
		}
		s.inputs = append(finder.arguments(change, block.Flows), finder.provider(pass.ProviderOf(addr))...)
		s.noteGeneratedName()
		creates[addr] = s
		for _, parent := range s.parents() {
			add(pass.Plan.Change(parent))
		}
	}
	for _, change := range pass.Plan.Changes {
		if coveredWithLostSecret(pass, change) || adoptable(pass, change) &&
			(pass.Adopt || log.of(change.Address).hintsAtObject() || inCluster(ctx, pass, change)) {
			add(change)
		}
	}
	return creates
}

func adoptable(pass *detect.Pass, change *tfplan.Change) bool {
	return change.Action == tfplan.Create && !change.Address.Data && !pass.Covered(change.Address) &&
		!isLogical(change.Provider) && !hasOwnRule(change.Address.Type)
}

// coveredWithLostSecret reports whether another rule reports a create whose secret comes from a lost value.
// That rule refuses the object, as the Vault rules do with a KV secret, until the value is recovered.
func coveredWithLostSecret(pass *detect.Pass, change *tfplan.Change) bool {
	addr := change.Address
	if !pass.Adopt || change.Action != tfplan.Create || !pass.Covered(addr) || hasOwnRule(addr.Type) ||
		isLogical(change.Provider) {
		return false
	}
	return slices.ContainsFunc(pass.Configured(addr).Flows, func(flow eval.Flow) bool {
		value := change.After().Get(flow.Argument[0])
		return stateonly.Supports(flow.From.Type) && !pass.Covered(flow.From) &&
			value.HasUnknown() && value.IsSensitive()
	})
}

// parents lists the resources from which the create takes unknown values.
func (s *plannedCreate) parents() []addrs.Address {
	var parents []addrs.Address
	for _, in := range s.inputs {
		if !in.from.Data {
			parents = append(parents, in.from)
		}
	}
	slices.SortFunc(parents, addrs.Address.Compare)
	return slices.Compact(parents)
}

func (s *plannedCreate) conclude(v searchResult) { s.conclusion = &v }

// open reports whether the create needs a candidate.
func (s *plannedCreate) open() bool { return s.match == nil && s.trial == nil && !s.settledByCluster() }

// configures reports whether the block gives an argument a value.
func (s *plannedCreate) configures(argument string) bool {
	// If tfrepair cannot evaluate an expression, only the plan shows whether its value is null.
	return !s.settings.Get(argument).IsEmpty() && !s.change.After().Get(argument).IsEmpty() &&
		(!s.change.After().Get(argument).IsUnknown() || s.takes(argument))
}

// namePrefix matches the arguments from which a provider generates a name, such as name_prefix and bucket_prefix.
var namePrefix = regexp.MustCompile(`(^|_)(name|identifier|bucket)_prefix$`)

func (s *plannedCreate) noteGeneratedName() {
	if s.generatesName() {
		s.entry.SecondCreate = config.CreateDuplicates // each create generates a new name
	}
}

// generatesName reports whether the provider generates the object's name. It does so if the block sets a prefix,
// or sets neither the prefix nor the name.
func (s *plannedCreate) generatesName() bool {
	created := s.change.After()
	return !s.configures("name") && slices.ContainsFunc(created.Keys(), func(prefix string) bool {
		name := strings.TrimSuffix(prefix, "_prefix")
		if !namePrefix.MatchString(prefix) || s.configures(name) {
			return false
		}
		isGenerated := name == "name" || created.Get(name).IsUnknown()
		return created.Get(prefix).IsUnknown() || s.configures(prefix) && isGenerated
	})
}

// arguments lists the arguments that the block sets.
func (s *plannedCreate) arguments() []string {
	return slices.DeleteFunc(s.settings.Keys(), func(name string) bool { return !s.configures(name) })
}

func (s *plannedCreate) takes(argument string) bool {
	return slices.ContainsFunc(s.inputs, func(in input) bool { return in.argument == argument })
}

// awaited returns the inputs that are still unknown. It leaves out secrets and the arguments that no server
// stores, because those identify no object.
func (s *plannedCreate) awaited() []input {
	return slices.DeleteFunc(slices.Clone(s.inputs), func(in input) bool {
		value := s.planned.Get(in.argument)
		// A nested block stays partly unknown if the provider computes some of its attributes.
		known := !value.HasUnknown() || in.arrived && !value.IsUnknown()
		return in.from.Data || known || value.IsSensitive() || onlyForProvider(in.argument)
	})
}

// values returns the planned object for a template to read. An attribute that the provider will compute is
// null, so that a template can use a default. An argument that will come from another resource is the
// placeholder.
func (s *plannedCreate) values(placeholder attr.Value) attr.Value {
	fields := map[string]attr.Value{}
	for _, name := range s.planned.Keys() {
		if value := s.planned.Get(name); !value.IsUnknown() {
			fields[name] = value
		} else if s.takes(name) {
			fields[name] = placeholder
		}
	}
	return attr.Object(fields)
}
