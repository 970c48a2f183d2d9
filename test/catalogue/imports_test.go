package catalogue_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/config"
	"tfrepair/internal/detect/adopt/pki"
	"tfrepair/internal/lab"
)

const stateFile = "terraform.tfstate"

var applyAll = []string{"apply", "-auto-approve", "-input=false", "-no-color", "-parallelism=25"}

// An importProof runs one provider's entries on a stack in testdata, whose directory is named PROVIDER or
// PROVIDER_SUFFIX. Its given.tf stays in the state throughout; parents.tf, if there is one, and objects.tf are lost.
type importProof struct {
	*lab.Stack
	t       *testing.T
	dir     string
	given   string    // the state after given.tf
	applied lab.State // the state after all
}

func fixture(t *testing.T, dir, name string) lab.Files {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return lab.Files{name: string(text)}
}

func newImportProof(t *testing.T, dir string, options ...lab.Option) *importProof {
	t.Helper()
	s := lab.NewStack(t, append(options, fixture(t, dir, "given.tf"))...)
	s.Apply("-parallelism=50")
	return &importProof{Stack: s, t: t, dir: dir, given: s.Read(stateFile)}
}

func entryOf(address string) config.ImportID {
	resourceType, _, _ := strings.Cut(address, ".")
	entry, _ := new(config.File).ImportID(resourceType)
	return entry
}

func findsID(entry config.ImportID) bool { return len(entry.Templates) > 0 || entry.LookUp != nil }

// add applies a file. First it checks that none of the file's objects is reported as existing. Their parents
// exist by then, so an importer that accepts any name would give a false result.
func (p *importProof) add(name string) {
	p.t.Helper()
	p.Write(name, fixture(p.t, p.dir, name)[name])
	for _, f := range p.Check("--adopt").Rule("resource-orphaned") {
		evidence := strings.Join(f.Evidence, "\n")
		if isDefault := entryOf(f.Address).ImportsAnyName && !strings.Contains(evidence, "differs: "); !isDefault {
			p.t.Errorf("before it was made: %s\n%s", f.Summary, evidence)
		}
	}
	p.apply()
}

func (p *importProof) apply() {
	p.t.Helper()
	// A run takes minutes, so it goes on with the objects that were made.
	if result := p.Terraform(applyAll...); result.Stderr != "" {
		p.t.Errorf("the apply failed: %s", result.Stderr)
	}
	p.applied = p.State()
}

func (p *importProof) setState(text string) {
	p.Write(stateFile, text)
	if p.Exists(stateFile + ".backup") {
		p.Remove(stateFile + ".backup")
	}
}

// lost lists the resources that are not given.
func (p *importProof) lost() []string {
	given := p.Read("given.tf")
	return slices.DeleteFunc(p.applied.Addresses(), func(address string) bool {
		block, _, _ := strings.Cut(address, "[")
		return strings.HasPrefix(address, "data.") ||
			strings.Contains(given, `resource "`+strings.Replace(block, ".", `" "`, 1)+`"`)
	})
}

// wantIDsFromCatalogue checks that the provider imported each object under the ID that its entry gave, and
// that only such entries are marked as run.
func (p *importProof) wantIDsFromCatalogue(findings []lab.Finding) {
	p.t.Helper()
	proved := map[string]bool{}
	for _, f := range findings {
		if slices.ContainsFunc(f.Evidence, fromCatalogue) {
			proved[entryOf(f.Address).Type] = true
		}
	}
	for _, address := range p.lost() {
		if entry := entryOf(address); findsID(entry) && !proved[entry.Type] {
			p.t.Errorf("the entry of %s imported nothing", address)
		} else if findsID(entry) && entry.Verified != config.VerifiedRan {
			p.t.Logf("%s ran, and is marked %q", entry.Type, entry.Verified)
		}
	}
	provider, _, _ := strings.Cut(p.dir, "_")
	others := p.otherStacks()
	for _, entry := range new(config.File).ImportIDs() {
		// test/adopt runs the look-ups that are not in this stack.
		if strings.HasPrefix(entry.Type, provider+"_") && entry.Verified == config.VerifiedRan &&
			len(entry.Templates) > 0 && !proved[entry.Type] && !strings.Contains(others, `resource "`+entry.Type+`"`) {
			p.t.Errorf("%s is marked as run, and is in no stack", entry.Type)
		}
	}
}

var fromCatalogue = regexp.MustCompile(
	`that ID (follows from its arguments|comes from .*data source)|under any name, and the import of \S+ differs|` +
		`shows that it has the configured`,
).MatchString

// otherStacks returns the text of the files whose objects other tests lose and adopt.
func (p *importProof) otherStacks() string {
	p.t.Helper()
	var all strings.Builder
	for _, pattern := range []string{
		"testdata/*/parents.tf", "testdata/*/objects.tf", "../adopt/testdata/*.tf",
		lab.Checkout(p.t, "testdata", "cases", "adopt", "*", "*.tf"),
	} {
		names, _ := filepath.Glob(pattern)
		for _, name := range names {
			if filepath.Dir(name) == filepath.Join("testdata", p.dir) {
				continue
			}
			text, err := os.ReadFile(name)
			if err != nil {
				p.t.Fatal(err)
			}
			all.Write(text)
		}
	}
	return all.String()
}

// adopt loses the state and repairs it. Each object that has an entry must come back as
// itself, except those that are to be refused, with the reason given.
func (p *importProof) adopt(refused map[string]string, same func(address string, got, want any) bool) lab.Report {
	p.t.Helper()
	p.setState(p.given)
	report := p.Fix("--adopt", "--allow", "review")
	said := map[string]string{}
	for _, f := range report.Findings() {
		said[f.Address] += strings.Join(append(f.Evidence, f.Summary, f.Reason, string(f.Advice), ""), "\n")
	}
	adopted, count := p.State(), 0
	for _, address := range p.lost() {
		got, want := adopted.Instances[address].Attributes["id"], p.applied.Instances[address].Attributes["id"]
		switch entry := entryOf(address); {
		case adopted.Has(address) && (refused[address] != "" || entry.NoImporter && !pki.Supports(entry.Type)):
			p.t.Errorf("%s was adopted", address)
		case adopted.Has(address):
			if count++; got != want && !same(address, got, want) {
				p.t.Errorf("%s holds %v, want %v", address, got, want)
			}
		case entry.NoImporter:
			if advisesImport(said[address]) || said[address] == "" {
				p.t.Errorf("%s has no importer, and the report says:\n%s", address, said[address])
			}
		case findsID(entry) && (refused[address] == "" || !strings.Contains(said[address], refused[address])):
			p.t.Errorf("%s was not adopted:\n%s", address, said[address])
		}
	}
	p.t.Logf("adopted %d of %d", count, len(p.lost()))
	return report
}

var advisesImport = regexp.MustCompile(`(terraform|tofu) import|import_id|[Ii]mport (it|that)`).MatchString

// wantSecondCreates creates each object again beside its real parents, and compares what
// happens with its entry.
func (p *importProof) wantSecondCreates() {
	p.t.Helper()
	for _, addresses := range p.generations() {
		p.setState(p.applied.Text)
		p.Terraform(append([]string{"state", "rm"}, addresses...)...).WantExit(0)
		args := slices.Clone(applyAll)
		for _, address := range addresses {
			args = append(args, "-target="+address)
		}
		result, again := p.Terraform(args...), p.State()
		for _, address := range addresses {
			entry, first, second := entryOf(address), p.applied.Instances[address], again.Instances[address]
			failed := strings.Contains(result.Stderr, "with "+address+",")
			if !failed && !again.Has(address) {
				p.t.Errorf("%s was not tried", address)
			}
			agrees := !failed
			switch entry.SecondCreate {
			case config.CreateFails:
				agrees = failed
			case config.CreateDuplicates:
				agrees = !failed && !reflect.DeepEqual(first, second)
			case "":
				p.t.Logf("%s: the entry does not say; the second create failed: %t", address, failed)
				continue
			}
			if !agrees {
				p.t.Errorf("the entry of %s says %q; the second create failed: %t, and the id went from %v to %v",
					address, entry.SecondCreate, failed, first.Attributes["id"], second.Attributes["id"])
			}
		}
	}
}

// generations groups the lost resources that have an entry, so that no resource is in the same group as one of
// its dependencies. Children come first, while their parents are still unchanged.
func (p *importProof) generations() [][]string {
	byDepth := map[int][]string{}
	dependencies := dependenciesIn(p.t, p.applied)
	var depth func(string) int
	depth = func(block string) (deepest int) {
		for _, parent := range dependencies[block] {
			deepest = max(deepest, depth(parent)+1)
		}
		return deepest
	}
	for _, address := range p.lost() {
		if entryOf(address).Type != "" {
			byDepth[-depth(address)] = append(byDepth[-depth(address)], address)
		}
	}
	var generations [][]string
	for _, key := range slices.Sorted(maps.Keys(byDepth)) {
		generations = append(generations, byDepth[key])
	}
	return generations
}

func dependenciesIn(t *testing.T, state lab.State) map[string][]string {
	t.Helper()
	var file struct {
		Resources []struct {
			Mode, Type, Name string
			Instances        []struct{ Dependencies []string }
		}
	}
	if err := json.Unmarshal([]byte(state.Text), &file); err != nil {
		t.Fatal(err)
	}
	dependencies := map[string][]string{}
	for _, r := range file.Resources {
		if r.Mode == "managed" && len(r.Instances) > 0 {
			dependencies[r.Type+"."+r.Name] = r.Instances[0].Dependencies
		}
	}
	return dependencies
}
