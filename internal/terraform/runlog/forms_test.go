package runlog

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	encodings "golang.org/x/text/encoding/unicode"
)

// A reading is the part of a result that must not depend on the format of the log.
type reading struct {
	Errors   []seenError
	Creating []string
	Created  []Creation
}

type seenError struct {
	Address, File string
	Line          int
	Text          string
}

func readingOf(log *Log) reading {
	r := reading{Creating: log.Creating(), Created: log.Created()}
	for _, d := range log.Errors() {
		r.Errors = append(r.Errors, seenError{d.Address, d.File, d.Line, d.Text()})
	}
	slices.SortStableFunc(r.Errors, func(a, b seenError) int { return strings.Compare(a.Address, b.Address) })
	return r
}

func read(t *testing.T, text string) *Log {
	t.Helper()
	log, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return log
}

// recorded returns one failed apply as Terraform 1.15.5 printed it in each of its three forms.
func recorded(t testing.TB) map[string]string {
	t.Helper()
	logs := map[string]string{}
	for _, name := range []string{"colour", "plain", "json"} {
		data, err := os.ReadFile(filepath.Join("testdata", "apply-"+name+".log"))
		if err != nil {
			t.Fatal(err)
		}
		logs[name] = string(data)
	}
	return logs
}

func eachLine(before, after string) func(string) string {
	return func(log string) string {
		return before + strings.ReplaceAll(strings.TrimSuffix(log, "\n"), "\n", after+"\n"+before) + after + "\n"
	}
}

func utf16(order encodings.Endianness, bom encodings.BOMPolicy) func(string) string {
	return func(log string) string {
		out, _ := encodings.UTF16(order, bom).NewEncoder().String(strings.ReplaceAll(log, "\n", "\r\n"))
		return out
	}
}

var forms = map[string]func(string) string{
	"as printed":            func(log string) string { return log },
	"CRLF":                  eachLine("", "\r"),
	"CR CR LF":              eachLine("", "\r\r"),
	"CR":                    strings.NewReplacer("\n", "\r").Replace,
	"no final newline":      strings.TrimSpace,
	"trailing spaces":       eachLine("", "  "),
	"indented":              eachLine("    ", ""),
	"byte-order mark":       func(log string) string { return "\ufeff" + log },
	"UTF-16":                utf16(encodings.LittleEndian, encodings.UseBOM),
	"UTF-16 big-endian":     utf16(encodings.BigEndian, encodings.UseBOM),
	"UTF-16 without a mark": utf16(encodings.LittleEndian, encodings.IgnoreBOM),
	"code page 437":         strings.NewReplacer("╷", "Γò╖", "│", "Γöé", "╵", "Γò╡", "├", "Γö£").Replace,
	"escapes lost":          strings.NewReplacer("\x1b", "").Replace,
	"box ends lost":         strings.NewReplacer("╷", "", "╵", "").Replace,
	"Windows paths":         strings.NewReplacer("on m/main.tf", `on m\main.tf`, `"m/main.tf"`, `"m\\main.tf"`).Replace,
	"Azure Pipelines":       eachLine("2020-05-26T18:49:47.0558700Z ", ""),
	"gh run view":           eachLine("deploy\tRun terraform apply\t2026-05-26T18:49:47.0558700Z ", ""),
	"GitLab":                eachLine("2026-05-26T18:49:47.055870Z 01O ", ""),
	"clock":                 eachLine("16:38:12  ", ""),
	"Jenkins":               eachLine("[2026-05-26T18:49:47.055Z] ", ""),
	"Cloud Build":           eachLine(`Step #4 - "tf apply": `, ""),
	"Terragrunt":            eachLine("10:19:47.854 STDERR tofu: ", ""),
	"Terragrunt in colour":  eachLine("\x1b[0;90m10:19:47.854\x1b[0m \x1b[0;31mSTDERR\x1b[0m [live/edge] \x1b[0;36mterraform: \x1b[0m", ""),
	"Terragrunt under CI":   eachLine("2026-05-26T18:49:47.0558700Z 10:19:47.854 STDOUT [edge] terraform: ", ""),
	"a wrapper's logger":    eachLine("2:19PM DBG shell.go:69 > ERR: ", ""),
	"debug lines":           eachLine("", "\n2026-05-26T18:49:47.055Z [DEBUG] provider.stdio: received EOF: Error: none"),
	"CI's own last word": func(log string) string {
		return log + "Error: Terraform exited with code 1.\n##[error]Process completed with exit code 1.\n"
	},
	"repeated by Terragrunt": func(log string) string {
		return eachLine("10:19:47.854 STDERR tofu: ", "")(log) + "10:19:47.901 ERROR  error occurred:\n\n" +
			"* Failed to execute \"tofu apply\" in .\n" + eachLine("  ", "")(log) + "\n  exit status 1\n"
	},
}

func TestEveryFormReadsAlike(t *testing.T) {
	const refused = "An error occurred (ValidationException) when calling the PutKey operation: Pre-Condition failed during update of Key-Value-Store"
	want := reading{
		Errors: []seenError{
			{`module.site["eu \"west\" é"].terraform_data.put[0]`, "m/main.tf", 3,
				"local-exec provisioner error Error running command 'printf '" + refused + `\nError: gave up at\n12:30 today\n'; exit 254': ` +
					"exit status 254. Output: " + refused + " Error: gave up at 12:30 today"},
			{"terraform_data.checked", "main.tf", 12,
				"Resource precondition failed The name is taken, and this sentence is long enough that Terraform has to wrap it."},
		},
		Created: []Creation{{"terraform_data.made", "4591b124-fd62-bb2c-1215-0fc748281548"}},
	}
	for source, text := range recorded(t) {
		for name, form := range forms {
			t.Run(source+"/"+name, func(t *testing.T) {
				// Reading one byte at a time puts every boundary at the end of a buffer.
				log, err := Read(iotest.OneByteReader(strings.NewReader(form(text))))
				if err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(want, readingOf(log)); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
			})
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range recorded(f) {
		f.Add(text[len(text)-1500:])
	}
	f.Add("* aws_x.y.0: 1 error(s) occurred:\r\npanic: x\na_b.c: Destroying... [id=***]\nError: ***")
	f.Fuzz(func(t *testing.T, text string) {
		log, err := Read(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, d := range log.Diagnostics() {
			if !log.Recognised() {
				t.Error("a diagnostic in a log that is not recognised")
			}
			all := d.Summary + d.Detail + d.Address + d.File
			if strings.ContainsAny(all, "\x1b\x00\r\u009b") || len(all) > 2*maxText+2*maxName {
				t.Errorf("unprintable or too long: %q", all)
			}
			if !d.Mentions(d.Text()) || d.Address != "" && !d.Partial && !d.Concerns(d.Address) {
				t.Errorf("%+v does not match itself", d)
			}
		}
	})
}
