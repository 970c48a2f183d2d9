package runner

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

	tfjson "github.com/hashicorp/terraform-json"

	"tfrepair/internal/refusal"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

// ErrTooMany means that a search found more than terraform.MaxListed objects.
const ErrTooMany refusal.Reason = "there are too many objects to compare"

// Query answers all the searches with one run of `terraform query`.
func (p *Planner) Query(ctx context.Context, searches []terraform.Search) []terraform.Listing {
	if p.snapshot.Remote != nil {
		err := errors.New("listing the provider's objects needs credentials that only the workspace's runs have")
		return slices.Repeat([]terraform.Listing{{Err: err}}, len(searches))
	}
	// With a private copy of the state, the command does not take the real state's lock.
	overlay := terraform.Overlay{Files: map[string][]byte{}, State: p.snapshot.State}
	entries, _ := os.ReadDir(p.snapshot.Dir)
	for _, entry := range entries {
		if strings.Contains(entry.Name(), ".tfquery.") {
			overlay.Files[entry.Name()] = nil // do not run the user's queries
		}
	}
	listings := make([]terraform.Listing, len(searches))
	for i, search := range searches {
		listings[i].Err = declareSearch(&overlay, "tfrepair.tfquery.hcl", search, hcledit.List{
			Type: search.Type, Name: searchName(i), Provider: p.providerName(search), Config: search.Arguments,
			Limit: terraform.MaxListed + 1,
		})
	}
	var out bytes.Buffer
	err := p.withOverlay(ctx, overlay, func(c command) error {
		c.args = append([]string{"query", "-json"}, p.root.varFlags...)
		stderr, err := p.root.runDetached(ctx, c, &out)
		events := newStream(ctx)
		_, _ = events.Write(out.Bytes())
		events.flush()
		// Lines that are not events are omitted, because an incomplete event may contain a secret.
		return p.root.explain(c, err, events.diagnostics, stderr)
	})
	answers := parseListings(out.Bytes(), err)
	for i, search := range searches {
		if listings[i].Err == nil {
			listings[i] = answers("list." + search.Type + "." + searchName(i))
		}
	}
	return listings
}

// parseListings returns a function that gives the answer to a list block, by its address. A list that did not
// finish gets failure as its error.
func parseListings(stream []byte, failure error) func(address string) terraform.Listing {
	objects, complete, errs := map[string][]terraform.Listed{}, map[string]bool{}, map[string]error{}
	for line := range bytes.Lines(stream) {
		var event struct {
			Type  string `json:"type"`
			Found struct {
				Address string `json:"address"`
				terraform.Listed
			} `json:"list_resource_found"`
			Complete   struct{ Address string } `json:"list_complete"`
			Diagnostic tfjson.Diagnostic        `json:"diagnostic"`
		}
		_ = json.Unmarshal(line, &event) // a line of plain text has no Type
		switch event.Type {
		case "list_resource_found":
			objects[event.Found.Address] = append(objects[event.Found.Address], event.Found.Listed)
		case "list_complete":
			complete[event.Complete.Address] = true
		case "diagnostic":
			if d := tfdiags.FromJSON(event.Diagnostic); !d.Warning {
				errs[event.Diagnostic.Address] = errors.New(d.Text())
			}
		}
	}
	if failure == nil {
		failure = errors.New("the query did not run this list block")
	}
	return func(address string) terraform.Listing {
		switch {
		case errs[address] != nil:
			return terraform.Listing{Err: errs[address]}
		case !complete[address]:
			return terraform.Listing{Err: failure}
		case len(objects[address]) > terraform.MaxListed:
			err := ErrTooMany.Errorf("there are more than %d objects, which is the most that tfrepair compares",
				terraform.MaxListed)
			return terraform.Listing{Err: err}
		}
		return terraform.Listing{Objects: objects[address]}
	}
}

// LookUp answers each search with the data source of its type. All the searches share one plan. A data source fails
// unless it finds exactly one object.
func (p *Planner) LookUp(ctx context.Context, searches []terraform.Search) []terraform.Listing {
	listings := make([]terraform.Listing, len(searches))
	// An older provider may lack a data source or an argument. The plan then reads nothing, so it is repeated without
	// those searches.
	for again := true; again; {
		again = p.lookUpRest(ctx, searches, listings)
	}
	return listings
}

// lookUpRest answers the searches that have no error yet. If the provider rejects the blocks of a type, only the
// searches of that type get an answer, and the result is true.
func (p *Planner) lookUpRest(
	ctx context.Context, searches []terraform.Search, listings []terraform.Listing,
) (again bool) {
	request := terraform.PlanRequest{NoRefresh: true}
	file := func(i int) string { return "tfrepair_search_" + searches[i].Type + ".tf" }
	asked := map[int]addrs.Address{}
	for i, search := range searches {
		if listings[i].Err == nil {
			listings[i].Err = declareSearch(&request.Overlay, file(i), search, hcledit.Data{
				Type: search.Type, Name: searchName(i), Provider: p.providerName(search), Arguments: search.Arguments,
				Blocks: search.Blocks,
			})
		}
		if listings[i].Err == nil {
			asked[i] = addrs.Address{Data: true, Type: search.Type, Name: searchName(i)}
		}
	}
	if len(asked) == 0 {
		return false
	}
	if p.snapshot.Targeted { // otherwise avoid targets, because they make a plan with pending moves fail
		request.Targets = slices.SortedFunc(maps.Values(asked), addrs.Address.Compare)
	}
	plan, err := p.speculate(ctx, request)
	if err != nil {
		for i := range asked {
			listings[i].Err = err
		}
		return false
	}
	invalid := plan.Diagnostics.Errors().Where(func(d tfdiags.Diagnostic) bool { return d.Address.IsZero() })
	for i := range asked {
		if own := invalid.Where(func(d tfdiags.Diagnostic) bool { return d.Location.File == file(i) }); len(own) > 0 {
			listings[i].Err, again = errors.New(own.String()), true
		}
	}
	if !again {
		for i, addr := range asked {
			listings[i] = lookedUp(plan, addr)
		}
	}
	return again
}

func lookedUp(plan *tfplan.Plan, addr addrs.Address) terraform.Listing {
	errs := plan.Diagnostics.Errors()
	if i := slices.IndexFunc(errs, func(d tfdiags.Diagnostic) bool { return d.Address == addr }); i >= 0 {
		return terraform.Listing{Err: terraform.LookUpError{Diagnostic: errs[i]}}
	}
	if object, ok := plan.Refreshed(addr); ok {
		return terraform.Listing{Objects: []terraform.Listed{{Attributes: object}}}
	}
	reason := strings.TrimSuffix("the plan did not read the data source: "+errs.String(), ": ")
	return terraform.Listing{Err: errors.New(reason)}
}

func searchName(i int) string { return fmt.Sprintf("tfrepair_%d", i) }

// declareSearch adds a block to the root module. The provider must therefore be configured in the root module.
func declareSearch(overlay *terraform.Overlay, file string, search terraform.Search, block hcledit.Block) error {
	if search.Provider.Module != "" {
		return fmt.Errorf("provider %s is configured inside a module, where a search cannot reach it", search.Provider)
	}
	text, err := block.Text()
	overlay.Append(file, text)
	return err
}

// providerName returns how the root module refers to a search's provider.
func (p *Planner) providerName(search terraform.Search) string {
	name := search.Provider
	name.Type = p.snapshot.Config.Root.LocalName(name)
	return name.String()
}
