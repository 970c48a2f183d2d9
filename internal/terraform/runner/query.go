package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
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

// LookUp answers each search with the data source that has the same name as the resource type. All the searches
// share one plan. A data source fails unless it finds exactly one object.
func (p *Planner) LookUp(ctx context.Context, searches []terraform.Search) []terraform.Listing {
	request := terraform.PlanRequest{NoRefresh: true}
	listings, addresses := make([]terraform.Listing, len(searches)), make([]addrs.Address, len(searches))
	for i, search := range searches {
		addresses[i] = addrs.Address{Data: true, Type: search.Type, Name: searchName(i)}
		listings[i].Err = declareSearch(&request.Overlay, "tfrepair_search.tf", search, hcledit.Data{
			Type: search.Type, Name: searchName(i), Provider: p.providerName(search), Arguments: search.Arguments,
			Blocks: search.Blocks,
		})
	}
	if p.snapshot.Targeted {
		request.Targets = addresses // otherwise avoid targets, because they make a plan with pending moves fail
	}
	plan, err := p.speculate(ctx, request)
	for i, addr := range addresses {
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
