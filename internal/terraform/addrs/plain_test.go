package addrs

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAPlainAddressIsReadAsHCLReadsIt(t *testing.T) {
	parts := []string{
		"a", "b_c", "d-1", ".a", ".b_c", ".module", ".", "[0]", "[007]", "[12]", `["k"]`, `["a.b/c *"]`, `[""]`, `["]"]`,
		`["${"]`, `["\n"]`, `["é"]`, "[-1]", "[+1]", "[1.5]", "[a]", "[", "]", `"`, " ", "1", "-", "é",
	}
	random, plain := rand.New(rand.NewPCG(1, 2)), 0
	for range 20000 {
		chosen := []string{parts[random.IntN(3)]}
		for range random.IntN(5) {
			chosen = append(chosen, parts[random.IntN(len(parts))])
		}
		text := strings.Join(chosen, "")
		got, ok := plainSteps(text)
		if !ok {
			continue
		}
		plain++
		if want, err := hclSteps(text); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("%s is read as %v, and by HCL as %v (%v)", text, got, want, err)
		}
	}
	if plain < 5000 {
		t.Errorf("only %d addresses were plain", plain)
	}
}
