package terraform

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/hcledit"
)

// MaxListed is the most objects that one Search may return.
const MaxListed = 1000

// A Search asks a provider for its objects of one type.
type Search struct {
	Type      string
	Provider  ProviderAddress
	Arguments attr.Value // of the list block's config, or of the data source
}

// A Listing answers a Search. If Err is set it says nothing about what exists.
type Listing struct {
	Objects []Listed
	Err     error
}

// A Listed is one remote object. Nothing marks the secrets among its
// attributes: compare them, and never show them.
type Listed struct {
	Identity   attr.Value `json:"identity"` // null if a data source found it
	Attributes attr.Value `json:"resource_object"`
}

// Query answers each search with one run of `terraform query`.
func (s *Snapshot) Query(ctx context.Context, searches []Search) []Listing {
	// A state of its own keeps the command off the real one's lock.
	shadow := Shadow{Files: map[string][]byte{}, State: s.State}
	entries, _ := os.ReadDir(s.Dir)
	for _, entry := range entries {
		if strings.Contains(entry.Name(), ".tfquery.") {
			shadow.Files[entry.Name()] = nil // the user's own queries are not ours to run
		}
	}
	listings := make([]Listing, len(searches))
	for i, search := range searches {
		listings[i].Err = s.declareSearch(&shadow, "tfrepair.tfquery.hcl", search, func(provider string) hcledit.Block {
			return hcledit.List{Type: search.Type, Name: searchName(i), Provider: provider, Config: search.Arguments, Limit: MaxListed + 1}
		})
	}
	var out bytes.Buffer
	err := s.inShadow(ctx, shadow, func(c command) error {
		c.args = append([]string{"query", "-json"}, s.root.varFlags...)
		stderr, err := s.root.stream(ctx, c, &out)
		events := newStream(ctx)
		_, _ = events.Write(out.Bytes())
		events.flush()
		// The stream's own text is left out, since a broken line of it may hold a secret.
		return s.root.explain(c, err, events.diagnostics, stderr)
	})
	answers := parseListings(out.Bytes(), err)
	for i, search := range searches {
		if listings[i].Err == nil {
			listings[i] = answers("list." + search.Type + "." + searchName(i))
		}
	}
	return listings
}

// parseListings returns the answer to each list block, by its address. Only a
// list that ran to its end counts; failure is why another did not.
func parseListings(stream []byte, failure error) func(address string) Listing {
	objects, complete, errs := map[string][]Listed{}, map[string]bool{}, map[string]error{}
	for line := range bytes.Lines(stream) {
		var event struct {
			Type  string `json:"type"`
			Found struct {
				Address string `json:"address"`
				Listed
			} `json:"list_resource_found"`
			Complete   struct{ Address string } `json:"list_complete"`
			Diagnostic diagnosticJSON           `json:"diagnostic"`
		}
		_ = json.Unmarshal(line, &event) // a line of plain text has no Type
		switch event.Type {
		case "list_resource_found":
			objects[event.Found.Address] = append(objects[event.Found.Address], event.Found.Listed)
		case "list_complete":
			complete[event.Complete.Address] = true
		case "diagnostic":
			if d := event.Diagnostic.diagnostic(); !d.Warning {
				errs[event.Diagnostic.Address] = errors.New(d.Text())
			}
		}
	}
	if failure == nil {
		failure = errors.New("the query did not run its list")
	}
	return func(address string) Listing {
		switch {
		case errs[address] != nil:
			return Listing{Err: errs[address]}
		case !complete[address]:
			return Listing{Err: failure}
		case len(objects[address]) > MaxListed:
			return Listing{Err: fmt.Errorf("there are more than %d, which is the most that tfrepair compares", MaxListed)}
		}
		return Listing{Objects: objects[address]}
	}
}

// LookUp answers each search with the data source of the same name as the type,
// all in one plan. A data source fails unless it finds exactly one object.
func (s *Snapshot) LookUp(ctx context.Context, searches []Search) []Listing {
	request := PlanRequest{NoRefresh: true}
	listings, addrs := make([]Listing, len(searches)), make([]Address, len(searches))
	for i, search := range searches {
		addrs[i] = Address{Data: true, Type: search.Type, Name: searchName(i)}
		listings[i].Err = s.declareSearch(&request.Shadow, "tfrepair_search.tf", search, func(provider string) hcledit.Block {
			return hcledit.Data{Type: search.Type, Name: searchName(i), Provider: provider, Arguments: search.Arguments}
		})
	}
	if s.Targeted {
		request.Targets = addrs // only then, since targets fail a plan that has pending moves
	}
	plan, err := s.Speculate(ctx, request)
	for i, addr := range addrs {
		switch {
		case listings[i].Err != nil:
		case err != nil:
			listings[i].Err = err
		default:
			listings[i] = lookedUp(plan, addr)
		}
	}
	return listings
}

// A LookUpError is a data source's own refusal, which is also how it says that
// it found no object, or several.
type LookUpError struct{ Diagnostic }

func (e LookUpError) Error() string { return e.Text() }

func lookedUp(plan *Plan, addr Address) Listing {
	errs := plan.Diagnostics.Errors()
	if i := slices.IndexFunc(errs, func(d Diagnostic) bool { return d.Address == addr }); i >= 0 {
		return Listing{Err: LookUpError{errs[i]}}
	}
	if object, ok := plan.Refreshed(addr); ok {
		return Listing{Objects: []Listed{{Attributes: object}}}
	}
	return Listing{Err: errors.New(strings.TrimSuffix("the plan did not read its data source: "+errs.String(), ": "))}
}

func searchName(i int) string { return fmt.Sprintf("tfrepair_%d", i) }

// declareSearch adds a block to the root module, which must be able to name the provider.
func (s *Snapshot) declareSearch(shadow *Shadow, file string, search Search, block func(provider string) hcledit.Block) error {
	if search.Provider.Module != "" {
		return fmt.Errorf("provider %s is configured inside a module, where a search cannot reach it", search.Provider)
	}
	name := search.Provider
	for _, local := range slices.Sorted(maps.Keys(s.Config.Root.types)) {
		if s.Config.Root.types[local] == search.Provider.Type {
			name.Type = local
		}
	}
	text, err := block(name.String()).Text()
	shadow.Append(file, text)
	return err
}
