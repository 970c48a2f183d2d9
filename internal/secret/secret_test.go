package secret

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestMask(t *testing.T) {
	var masker Masker
	masker.Learn(func() []string {
		return []string{"hunter2", "hunter2-longer", "root", "say \"hi\"\tnow", `{"password": "in-a-document"}`}
	})
	for text, want := range map[string]string{
		"a hunter2-longer b hunter2":      "a (sensitive) b (sensitive)",
		"the root module":                 "the root module",
		"hun\x1b[1mter2\x1b[0m":           "(sensitive)",
		`body "say \"hi\"\tnow"`:          `body "(sensitive)"`,
		"bad password in-a-document":      "bad password (sensitive)",
		"a\x1b]0;title\ab\r\n\u202ec\x9b": "ab\nc\uFFFD",
	} {
		if got := masker.Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
	masker.Learn(func() []string { return []string{"it's mine", "BEGIN\n  0123456789abcdef\nEND"} })
	got := masker.Mask(`'it'\''s mine', BEGIN 0123456789abcdef END, | 0123456789abcdef`)
	if got != "'(sensitive)', (sensitive), | (sensitive)" {
		t.Errorf("quoted and rewrapped secrets are shown as %s", got)
	}
	masker.Learn(func() []string { return []string{"learnt-later"} })
	err := masker.MaskError(fmt.Errorf("hunter2 learnt-later: %w", io.EOF))
	if err.Error() != "(sensitive) (sensitive): EOF" || !errors.Is(err, io.EOF) {
		t.Errorf("the error is %v", err)
	}
}

func TestASecretIsMaskedInEveryUsualEncoding(t *testing.T) {
	var masker Masker
	masker.Learn(func() []string { return []string{`Hunter"2 &'é${x}/`} })
	for name, encoded := range map[string]string{
		"Go's %q":         `Hunter\"2 &'é${x}/`,
		"Go's %+q":        `Hunter\"2 &'\u00e9${x}/`,
		"Go's time":       `Hunter\"2 &'\xc3\xa9${x}/`,
		"JSON":            `Hunter\"2 \u0026'é${x}/`,
		"JSON in %q":      `Hunter\\\"2 \\u0026'é${x}/`,
		"HCL":             `Hunter\"2 &'é$${x}/`,
		"SQL":             `Hunter"2 &''é${x}/`,
		"a URL's query":   `Hunter%222+%26%27%C3%A9%24%7Bx%7D%2F`,
		"a URL's path":    `Hunter%222%20&%27%C3%A9$%7Bx%7D%2F`,
		"HTML":            `Hunter&#34;2 &amp;&#39;é${x}/`,
		"base64, as such": `SHVudGVyIjIgJifDqSR7eH0v`,
	} {
		if got := masker.Mask("<" + encoded + ">"); got != "<(sensitive)>" {
			t.Errorf("in %s it is shown as %s", name, got)
		}
	}
}

func TestOwnWordsAndAddressesAreSpared(t *testing.T) {
	var masker Masker
	masker.Learn(func() []string {
		return []string{
			"terraform", "billing", "rovider", `{"database": "orders", "note": "banana", "password": "x&y-1234"}`,
		}
	})
	masker.Exempt(func() Public {
		return Public{ResourceTypes: []string{"terraform_data"}, Names: []string{"/srv/billing"}}
	})
	for _, text := range []string{
		`terraform state mv terraform_data.billing 'module.banana["billing"].terraform_data.orders["orders"]'`,
		"terraform apply -target=terraform_data.billing",
		"terraform import terraform_data.db orders",
		"cp -- /srv/billing/main.tf main.tf",
		"its provider no longer finds it",
	} {
		if got := masker.Mask(text); got != text {
			t.Errorf("%s is shown as %s", text, got)
		}
	}
	for text, want := range map[string]string{
		`bad password "terraform" for "orders"`: `bad password "(sensitive)" for "(sensitive)"`,
		"password=terraform pg://u:terraform@h": "password=(sensitive) pg://u:(sensitive)@h",
		"billing and banana and x%26y-1234":     "(sensitive) and (sensitive) and (sensitive)",
		"unknown_type.billing":                  "unknown_type.(sensitive)",
	} {
		if got := masker.Mask(text); got != want {
			t.Errorf("%s is shown as %s", text, got)
		}
	}
}

func TestThePoliciesInASecretDocumentStayReadable(t *testing.T) {
	var m Masker
	m.Learn(func() []string {
		return []string{`{"policies": ["operators"], "password": "made-up-pw", "roles": [{"key": "made-up-key"}]}`}
	})
	const want = "sys/policies/acl/operators (sensitive) (sensitive)"
	if got := m.Mask("sys/policies/acl/operators made-up-pw made-up-key"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
