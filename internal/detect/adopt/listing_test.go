package adopt

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
)

func TestTagsCountOnlyWhereAListShowsThem(t *testing.T) {
	s := &script{t: t, resources: []scripted{
		{address: "aws_iam_role.r", values: fields{"name_prefix": "app-", "tags": fields{"Env": "prod"}}},
	}}
	x := newSearch(t.Context(), s.pass(`resource "aws_iam_role" "r" {
  name_prefix = "app-"
  tags        = { Env = "prod" }
}`, detect.Options{Adopt: true}))
	for listed, want := range map[string][]string{
		`[{"id": "a", "name_prefix": "app-", "tags": {}}, {"id": "b", "name_prefix": "other-", "tags": {}}]`: {"a"},
		`[{"id": "a", "name_prefix": "app-", "tags": {"Env": "dev"}}]`:                                       nil,
	} {
		var objects []terraform.Listed
		for _, object := range detecttest.Value(t, listed).Items() {
			objects = append(objects, terraform.Listed{Attributes: object})
		}
		hits, _ := x.closest(createAt(t, x, "aws_iam_role.r"), objects)
		got := lists.Map(hits, func(hit terraform.Listed) string { return hit.Attributes.Get("id").Text() })
		if !slices.Equal(got, want) {
			t.Errorf("of %s: got %v, want %v", listed, got, want)
		}
	}
}

// A module gives all the rules of a group the same tags.
func TestASiblingWithTheSameTagsIsNotInTheWay(t *testing.T) {
	const ruleType, sibling = "aws_vpc_security_group_ingress_rule", `"tags": {"Name": "web"}, "from_port": "443"}`
	const one, two = `{"id": "sgr-1", ` + sibling, `{"id": "sgr-2", ` + sibling
	held := []detect.OtherRoot{detecttest.OtherRoot(t, "other", ruleType+` {"id": "sgr-1"}`)}
	for name, tt := range map[string]struct {
		port, listed string
		others       []detect.OtherRoot
		want         string
	}{
		"it has an owner":        {"80", one, held, ""},
		"it has none":            {"80", one, nil, "warning"},
		"there are two":          {"80", one + "," + two, nil, "warning"},
		"the very rule is owned": {"443", one, held, "error"},
	} {
		s := &script{t: t, resources: []scripted{{
			address: ruleType + ".r", id: "sgr-1", values: fields{"from_port": tt.port, "tags": fields{"Name": "web"}},
			live: fields{"from_port": "443"},
		}}}
		x := newSearch(t.Context(), s.pass(fmt.Sprintf(`resource %q "r" {
  from_port = %q
  tags      = { Name = "web" }
}`, ruleType, tt.port), detect.Options{Adopt: true, Others: tt.others}))
		for _, object := range detecttest.Value(t, "["+tt.listed+"]").Items() {
			s.listed = append(s.listed, terraform.Listed{Attributes: object, Identity: object})
		}
		identity := terraform.Parameters{Required: []string{"id"}}
		x.runQueries(t.Context(), []query{{create: x.creates[0], identity: identity}})
		if err := x.run(t.Context()); err != nil {
			t.Fatal(err)
		}
		findings := map[string]detect.Finding{}
		for _, f := range x.findings() {
			findings[f.Address.String()] = f
		}
		if got := verdicts(findings)[ruleType+".r"]; got != tt.want {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}

func TestWhichCreatesGenerateTheirName(t *testing.T) {
	for name, tt := range map[string]struct {
		values   fields
		computed []string
		want     bool
	}{
		"a prefix":                  {fields{"bucket_prefix": "logs-"}, []string{"bucket"}, true},
		"neither name nor prefix":   {nil, []string{"identifier", "identifier_prefix"}, true},
		"a name":                    {fields{"bucket": "logs"}, []string{"bucket_prefix"}, false},
		"the prefix of other names": {fields{"bucket_prefix": "logs-"}, nil, false},
		"a prefix that is no name":  {fields{"path_prefix": "/"}, []string{"path"}, false},
	} {
		s := &script{t: t, resources: []scripted{{address: "a_store.x", values: tt.values, computed: tt.computed}}}
		x := newSearch(t.Context(), s.pass(configOf(s.resources), detect.Options{Adopt: true}))
		if got := x.creates[0].entry.SecondCreate == config.CreateDuplicates; got != tt.want {
			t.Errorf("%s: a second create makes a duplicate: %t, want %t", name, got, tt.want)
		}
	}
}

func TestAListedObjectThatHasDriftedIsStillFound(t *testing.T) {
	const named, unnamed = `"tags": {"Name": "web"}`, `"tags": {"Tier": "web"}`
	for name, tt := range map[string]struct {
		tags, listed string
		want         bool
	}{
		"another description":       {unnamed, `"subnet_id": "s", "size": "s", "description": "edited"`, true},
		"another size":              {named, `"subnet_id": "s", "size": "l", "description": "edited"`, true},
		"another size, and no name": {unnamed, `"subnet_id": "s", "size": "l", "description": "edited"`, false},
		"another subnet":            {named, `"subnet_id": "t", "size": "s", "description": "ours"`, false},
	} {
		s := &script{t: t, resources: []scripted{{address: "a_machine.x"}}}
		block := `{"subnet_id": "s", "size": "s", "description": "ours", ` + tt.tags + `}`
		if err := json.Unmarshal([]byte(block), &s.resources[0].values); err != nil {
			t.Fatal(err)
		}
		x := newSearch(t.Context(), s.pass(configOf(s.resources), detect.Options{Adopt: true}))
		object := terraform.Listed{Attributes: detecttest.Value(t, "{"+tt.listed+", "+tt.tags+"}")}
		if hits, _ := x.closest(x.creates[0], []terraform.Listed{object}); (len(hits) == 1) != tt.want {
			t.Errorf("%s: got %v", name, hits)
		}
	}
}

func TestATagThatIsAlsoADefaultTagAgrees(t *testing.T) {
	for project, want := range map[string]bool{"shop": true, "other": false} {
		got := searchedFor(t, "n-1", scripted{
			address: "a_alike.network", id: "n-1", values: fields{"size": "s", "tags": fields{"Project": "shop"}},
			computed: []string{"tags_all"}, live: fields{"tags": fields{}, "tags_all": fields{"Project": project}},
		})
		if (got["a_alike.network"] == "import n-1") != want {
			t.Errorf("in the project %s: got %v", project, got)
		}
	}
}

func TestAChildIsFoundBeforeItsParentOnlyByItsName(t *testing.T) {
	const parent, child = "a_token.parent", "a_rule.child"
	for argument, want := range map[string]bool{"name": true, "cidr_ipv4": false} {
		s := &script{t: t, resources: []scripted{
			{address: parent, id: "p-1"},
			{
				address: child, id: "r-1", values: fields{argument: "v"},
				takes: map[string]string{"parent_id": parent}, live: fields{"parent_id": "p-1"},
			},
		}}
		object := detecttest.Value(t, fmt.Sprintf(`{"id": "r-1", "parent_id": "p-1", %q: "v"}`, argument))
		s.listed = []terraform.Listed{{Attributes: object, Identity: object}}
		x := newSearch(t.Context(), s.pass(configOf(s.resources), detect.Options{Adopt: true}))
		x.inputsFinal = true
		q := query{create: createAt(t, x, child), identity: terraform.Parameters{Required: []string{"id"}}}
		x.runQueries(t.Context(), []query{q})
		if err := x.run(t.Context()); err != nil {
			t.Fatal(err)
		}
		if got := createAt(t, x, parent).match != nil; got != want {
			t.Errorf("with a child that has only its %s, the parent is found: %t", argument, got)
		}
	}
}

// Many objects can share the ID of a policy or a key, but a host name is the address of one service.
func TestOnlyANetworkAddressInANestedBlockIdentifiesAnObject(t *testing.T) {
	for attribute, want := range map[string]bool{"domain_name": true, "id": false} {
		s := &script{t: t, resources: []scripted{
			{address: "a_named.bucket", id: "b", values: fields{"domain_name": "b.test"}, inState: true},
			{address: "a_cache.it", takes: map[string]string{"origin.bucket": "a_named.bucket"}},
		}}
		blocks := strings.Replace(configOf(s.resources), "bucket.id", "bucket."+attribute, 1)
		x := newSearch(t.Context(), s.pass(blocks, detect.Options{Adopt: true}))
		if got := createAt(t, x, "a_cache.it").distinguishes("origin"); got != want {
			t.Errorf("with the bucket's %s, the origin identifies the object: %t", attribute, got)
		}
	}
}

func TestAListThatWritesAnArgumentDifferentlyStillFindsTheObject(t *testing.T) {
	const suffix = `20261231154812418500000003"`
	for name, tt := range map[string]struct {
		values       fields
		ours, theirs string
	}{
		"it omits the prefix": {
			fields{"name_prefix": "app-"}, `"name": "app-` + suffix, `"name": "app-admin-` + suffix,
		},
		"it omits all that identifies an unnamed object": {
			fields{"policy": "p", "description": "ours"},
			`"policy": "p", "name": "terraform-` + suffix, `"policy": "p", "name": "by-hand"`,
		},
		"it has an ARN for a name": {
			fields{"function_name": "mail"}, `"function_name": "arn:a:mail"`, `"function_name": "arn:a:email"`,
		},
		"it differs in all but the aliases": {
			fields{"aliases": []string{"a.test"}, "size": "s"},
			`"aliases": ["a.test"], "size": "l"`, `"aliases": ["b.test"], "size": "s"`,
		},
	} {
		s := &script{t: t, resources: []scripted{{address: "a_listed.x", values: tt.values}}}
		if tt.values["policy"] != nil {
			s.resources[0].computed = []string{"name", "name_prefix"}
		}
		x := newSearch(t.Context(), s.pass(configOf(s.resources), detect.Options{Adopt: true}))
		hits, _ := x.closest(x.creates[0], []terraform.Listed{
			{Attributes: detecttest.Value(t, `{"id": "theirs", `+tt.theirs+"}")},
			{Attributes: detecttest.Value(t, `{"id": "ours", `+tt.ours+"}")},
		})
		if len(hits) != 1 || hits[0].Attributes.Get("id").Text() != "ours" {
			t.Errorf("%s: got %v", name, hits)
		}
	}
}

// IAM's lists omit tags, and the plan shows no difference in an argument that is ignored.
func TestAnUnnamedObjectIsAdoptedOnlyIfItsImportIdentifiesIt(t *testing.T) {
	for _, tt := range []struct {
		app, path string
		want      bool
	}{{"shop", "", true}, {"billing", "", false}, {"shop", "/service/", true}, {"billing", "/service/", false}} {
		s := &script{t: t, resources: []scripted{{
			address: "a_role.x", id: "r-1", values: fields{"trust": "lambda", "path": tt.path, "tags": fields{"App": "shop"}},
			computed: []string{"name", "name_prefix"}, ignored: fields{"tags": fields{"App": tt.app}},
		}}}
		object := detecttest.Value(t, `{"id": "r-1", "trust": "lambda", "name": "terraform-20261231154812418500000003"}`).
			With("path", attr.String(tt.path))
		s.listed = []terraform.Listed{{Attributes: object, Identity: object}}
		block := strings.Replace(configOf(s.resources), "{\n", "{\nlifecycle { ignore_changes = [tags] }\n", 1)
		x := newSearch(t.Context(), s.pass(block, detect.Options{Adopt: true}))
		identity := terraform.Parameters{Required: []string{"id"}}
		x.runQueries(t.Context(), []query{{create: x.creates[0], identity: identity}})
		if err := x.run(t.Context()); err != nil {
			t.Fatal(err)
		}
		if got := x.classifier().classify(x.creates[0]); (got.outcome == found) != tt.want {
			t.Errorf("with %+v: got %+v", tt, got)
		}
	}
}

func TestAnUntaggedTableIsNotTheMainTableOfItsNetwork(t *testing.T) {
	s := &script{t: t, resources: []scripted{
		{address: "a_network.it", id: "n", values: fields{"default_route_table_id": "main"}, inState: true},
		{address: "a_table.it", takes: map[string]string{"vpc_id": "a_network.it"}},
	}}
	x := newSearch(t.Context(), s.pass(configOf(s.resources), detect.Options{Adopt: true}))
	for id, want := range map[string]int{"main": 0, "ours": 1} {
		table := terraform.Listed{Attributes: detecttest.Value(t, fmt.Sprintf(`{"id": %q, "vpc_id": "n"}`, id))}
		if hits, _ := x.closest(createAt(t, x, "a_table.it"), []terraform.Listed{table}); len(hits) != want {
			t.Errorf("with the table %s: got %v", id, hits)
		}
	}
}
