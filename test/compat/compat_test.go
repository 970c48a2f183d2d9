// Package compat_test checks that the built binary is compatible with a release: its journals, its configuration file,
// its flags and its JSON. The fixtures were recorded from the released binary, and the tests import nothing from the
// product.
package compat_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

// release is the commit of the binary that the fixtures were recorded from.
const release = "8fab03f"

// The lab's -update is not used, because it would record the behaviour of the checkout instead of the release.
var recording = flag.Bool("record-release", false, "record the fixtures again from the release that LAB_BINARY names")

func fixturePath(name string) string { return filepath.Join("testdata", release, name) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFixture(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(fixturePath(name))
	must(t, err)
	return string(text)
}

// writeFixture refuses to save output from any binary other than the release.
func writeFixture(t *testing.T, name string, content []byte) {
	t.Helper()
	if os.Getenv("LAB_BINARY") == "" || !strings.Contains(lab.NewStack(t).Run("version").Stdout, release) {
		t.Fatalf("-record-release needs LAB_BINARY to name a tfrepair whose version is %s", release)
	}
	must(t, os.MkdirAll(filepath.Dir(fixturePath(name)), 0o755))
	must(t, os.WriteFile(fixturePath(name), content, 0o644))
}

// released returns the release's recorded result. With -record-release, it first records the result of observe.
func released[T any](t *testing.T, name string, observe func() T) T {
	t.Helper()
	if *recording {
		content, err := json.MarshalIndent(observe(), "", "  ")
		must(t, err)
		writeFixture(t, name, append(content, '\n'))
	}
	return decode[T](t, readFixture(t, name))
}

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return value
}

// lost lists the parts of the JSON value was that are missing or different in now. now may have more fields.
func lost(path string, was, now any) []string {
	var losses []string
	switch was := was.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range was {
			losses = append(losses, lost(path+"."+name, value, fields[name])...)
		}
	case []any:
		items, isList := now.([]any)
		if !isList || len(items) != len(was) {
			return []string{fmt.Sprintf("%s was %v and is %v", path, was, now)}
		}
		for i, value := range was {
			losses = append(losses, lost(fmt.Sprintf("%s[%d]", path, i), value, items[i])...)
		}
	default:
		if was != now {
			return []string{fmt.Sprintf("%s was %v and is %v", path, was, now)}
		}
	}
	return losses
}

// objects declares terraform_data resources with distinct inputs.
func objects(names ...string) string {
	var hcl strings.Builder
	for _, name := range names {
		fmt.Fprintf(&hcl, "resource \"terraform_data\" %q { input = %[1]q }\n", name)
	}
	return hcl.String()
}
