package adopt

import (
	"slices"
	"strings"

	"github.com/hashicorp/go-secure-stdlib/parseutil"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/secret"
)

// writesToEndpoint reports whether the create sends its data_json to a Vault API that may answer in another form. No
// key/value store can be mounted below auth/.
func (s *plannedCreate) writesToEndpoint() bool {
	return s.addr.Type == "vault_generic_endpoint" ||
		s.addr.Type == "vault_generic_secret" && strings.HasPrefix(s.planned.Get("path").Text(), "auth/")
}

// agreesAsFarAsRead compares a request with the endpoint's response. A response has more fields than the
// request, and omits the secret fields. A request may have only secret fields, as for a user with only a
// password.
func agreesAsFarAsRead(d attr.Difference) bool {
	answer, answerErr := attr.Parse([]byte(d.Before.Text()))
	request, requestErr := attr.Parse([]byte(d.After.Text()))
	read := lists.Where(request.Keys(), func(name string) bool { return !answer.Get(name).IsNull() })
	onlySecrets := request.Len() > 0 && len(lists.Where(request.Keys(), secret.IsCredentialField)) == request.Len()
	understood := answerErr == nil && requestErr == nil && (len(read) > 0 || onlySecrets && answer.Len() > 0)
	return understood && !slices.ContainsFunc(read, func(name string) bool {
		return !answersWith(request.Get(name), answer.Get(name))
	})
}

// answersWith reports whether Vault gives that answer for a field of a request. It answers with seconds for a duration,
// with a list for a text with commas, and with a plain address for a CIDR block of one address.
func answersWith(request, answer attr.Value) bool {
	if detect.EquivalentUntyped(request, answer) {
		return true
	}
	if seconds, ok := answer.Int(); ok && answer.Kind() == attr.KindNumber {
		duration, err := parseutil.ParseDurationSecond(request.Text())
		return err == nil && duration.Seconds() == float64(seconds)
	}
	items := request.Items()
	if request.Kind() == attr.KindString {
		items = lists.Map(strings.Split(request.Text(), ","), attr.String)
	}
	plain := lists.Map(items, func(item attr.Value) attr.Value {
		return attr.String(strings.TrimSuffix(strings.TrimSpace(item.Text()), "/32"))
	})
	return answer.Kind() == attr.KindList && len(plain) > 0 && detect.EquivalentUntyped(attr.List(plain...), answer)
}
