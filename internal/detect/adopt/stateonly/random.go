package stateonly

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/crypto/bcrypt"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
)

var errOtherArguments = errors.New("the value that was read does not fit the arguments in its block")

func idForms(planned attr.Value) map[string]Form {
	size, prefix := int(number(planned, "byte_length")), planned.Get("prefix").Text()
	urlSafe := fmt.Sprintf(`[\w-]{%d}`, base64.RawURLEncoding.EncodedLen(size))
	prefixed := func(pattern, sample string) Form {
		return Form{Pattern: regexp.QuoteMeta(prefix) + pattern, Prefix: prefix, Sample: prefix + sample}
	}
	return map[string]Form{
		"id":      {Pattern: urlSafe, Sample: "A-_"},
		"b64_url": prefixed(urlSafe, "A-_"),
		"b64_std": prefixed(base64Pattern(size), "A+/="),
		"hex":     prefixed(hexPattern(size), ""),
		"dec":     prefixed(`\d+`, ""),
	}
}

func hexPattern(size int) string { return fmt.Sprintf(`[0-9a-f]{%d}`, hex.EncodedLen(size)) }

func base64Pattern(size int) string {
	return fmt.Sprintf(`[A-Za-z0-9+/=]{%d}`, base64.StdEncoding.EncodedLen(size))
}

func deriveID(planned attr.Value, read Values) (Values, error) {
	name, text, err := read.first("hex", "id", "b64_url", "b64_std", "dec")
	if err != nil {
		return nil, err
	}
	prefix := planned.Get("prefix").Text()
	if name != "id" {
		text = strings.TrimPrefix(text, prefix)
	}
	raw, err := decodeBytes(name, text, int(number(planned, "byte_length")))
	id := base64.RawURLEncoding.EncodeToString(raw)
	return Values{
		"id": id, "b64_url": prefix + id, "b64_std": prefix + base64.StdEncoding.EncodeToString(raw),
		"hex": prefix + hex.EncodeToString(raw), "dec": prefix + new(big.Int).SetBytes(raw).String(),
	}, err
}

// decodeBytes reads random bytes in the encoding of the named attribute.
func decodeBytes(attribute, text string, size int) (raw []byte, err error) {
	switch attribute {
	case "hex":
		raw, err = hex.DecodeString(text)
	case "id", "b64_url":
		raw, err = base64.RawURLEncoding.DecodeString(text)
	case "dec":
		if n, ok := new(big.Int).SetString(text, 10); ok && len(n.Bytes()) <= size {
			raw = n.FillBytes(make([]byte, size))
		}
	default:
		raw, err = base64.StdEncoding.DecodeString(text)
	}
	if err != nil || len(raw) != size {
		return nil, errOtherArguments
	}
	return raw, nil
}

func bytesForms(planned attr.Value) map[string]Form {
	size := int(number(planned, "length"))
	return map[string]Form{"hex": {Pattern: hexPattern(size)}, "base64": {Pattern: base64Pattern(size), Sample: "A+/="}}
}

func deriveBytes(planned attr.Value, read Values) (Values, error) {
	name, text, err := read.first("hex", "base64")
	if err != nil {
		return nil, err
	}
	raw, err := decodeBytes(name, text, int(number(planned, "length")))
	return Values{"hex": hex.EncodeToString(raw), "base64": base64.StdEncoding.EncodeToString(raw)}, err
}

// resultForms is for the types whose id repeats their result.
func resultForms(form Form) map[string]Form { return map[string]Form{"result": form, "id": form} }

func deriveResult(_ attr.Value, read Values) (Values, error) {
	_, result, err := read.first("result", "id")
	return Values{"result": result, "id": result}, err
}

func uuidForms(attr.Value) map[string]Form {
	return resultForms(Form{Pattern: `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`, Sample: "-"})
}

func integerForms(attr.Value) map[string]Form { return resultForms(Form{Pattern: `0|-?[1-9]\d*`}) }

func deriveInteger(planned attr.Value, read Values) (Values, error) {
	values, err := deriveResult(planned, read)
	if err != nil {
		return nil, err
	}
	n, err := strconv.ParseInt(values["result"], 10, 64)
	if err != nil || n < number(planned, "min") || n > number(planned, "max") {
		return nil, errOtherArguments
	}
	return values, nil
}

// defaultSpecial holds the special characters that the provider uses without override_special.
const defaultSpecial = "!@#$%&*()-_=+[]{}<>:?"

func stringForms(planned attr.Value) map[string]Form {
	allows := func(kind string) bool { return planned.Get(kind).True() || number(planned, "min_"+kind) > 0 }
	var class, sample strings.Builder
	if allows("lower") {
		class.WriteString("a-z")
	}
	if allows("numeric") {
		class.WriteString("0-9")
	}
	if allows("upper") {
		class.WriteString("A-Z")
		sample.WriteString("A")
	}
	if allows("special") {
		for _, r := range cmp.Or(planned.Get("override_special").Text(), defaultSpecial) {
			fmt.Fprintf(&class, `\x{%x}`, r)
			sample.WriteRune(r)
		}
	}
	pattern := fmt.Sprintf("[%s]{%d}", &class, number(planned, "length"))
	return resultForms(Form{Pattern: pattern, Sample: sample.String()})
}

// deriveString checks the min_ arguments, which a pattern cannot express.
func deriveString(planned attr.Value, read Values) (Values, error) {
	values, err := deriveResult(planned, read)
	if err != nil {
		return nil, err
	}
	for kind, characters := range map[string]string{
		"lower": "abcdefghijklmnopqrstuvwxyz", "upper": "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "numeric": "0123456789",
		"special": cmp.Or(planned.Get("override_special").Text(), defaultSpecial),
	} {
		found := lists.Where([]rune(values["result"]), func(r rune) bool { return strings.ContainsRune(characters, r) })
		if int64(len(found)) < number(planned, "min_"+kind) {
			return nil, errOtherArguments
		}
	}
	return values, nil
}

func passwordForms(planned attr.Value) map[string]Form {
	return map[string]Form{
		"result":      stringForms(planned)["result"],
		"bcrypt_hash": {Pattern: `\$2[a-z]\$\d\d\$[./A-Za-z0-9]{53}`, Sample: "A$./"},
	}
}

// bcryptLimit is the number of bytes of a password that bcrypt reads.
const bcryptLimit = 72

// derivePassword keeps a hash that was read, because a new hash would have another salt.
func derivePassword(planned attr.Value, read Values) (Values, error) {
	values, err := deriveString(planned, read)
	if err != nil {
		return nil, err
	}
	result := values["result"]
	hash, hashed := []byte(read["bcrypt_hash"]), []byte(result)[:min(len(result), bcryptLimit)]
	if bcrypt.CompareHashAndPassword(hash, hashed) != nil {
		hash, err = bcrypt.GenerateFromPassword(hashed, bcrypt.DefaultCost)
	}
	return Values{"result": result, "id": "none", "bcrypt_hash": string(hash)}, err
}
