package hcpapi

import (
	"context"
	"encoding/json"
	"errors"
	"os/exec"
	"slices"
	"strings"

	svchost "github.com/hashicorp/terraform-svchost"

	"tfrepair/internal/service/httpapi"
)

// Credentials reads the CLI configuration. It returns the tokens by the names of their
// hosts, and the program and arguments of the credentials helper, if there is one.
type Credentials func() (tokens map[string]string, helper []string, err error)

// findToken looks in the CLI's order: the block, the environment, the configuration and the helper.
func findToken(ctx context.Context, s httpapi.Settings, host svchost.Hostname, configured Credentials) (string, error) {
	if token := s.Text("token"); token != "" {
		return token, nil
	}
	means := func(name string) bool {
		named, err := svchost.ForComparison(svchost.ForDisplay(name))
		return err == nil && named == host
	}
	for _, entry := range slices.Backward(s.Environ) {
		name, token, _ := strings.Cut(entry, "=")
		name, isToken := strings.CutPrefix(name, "TF_TOKEN_")
		if isToken && token != "" && means(strings.NewReplacer("__", "-", "_", ".").Replace(name)) {
			return token, nil
		}
	}
	tokens, helper, err := configured()
	if err != nil {
		return "", httpapi.ErrLogin.About(host.String(), "the token for %s cannot be found: %w", host.ForDisplay(), err)
	}
	for name, token := range tokens {
		if means(name) && token != "" {
			return token, nil
		}
	}
	token, err := askHelper(ctx, s, helper, host)
	if token == "" && err == nil {
		err = httpapi.ErrLogin.About(host.String(), "there is no token for %s; get one with `terraform login %[1]s`",
			host.ForDisplay())
	}
	return token, err
}

func askHelper(ctx context.Context, s httpapi.Settings, helper []string, host svchost.Hostname) (string, error) {
	if len(helper) == 0 {
		return "", nil
	}
	cmd := exec.CommandContext(ctx, helper[0], slices.Concat(helper[1:], []string{"get", host.String()})...)
	cmd.Dir, cmd.Env = s.Dir, s.Environ
	output, err := cmd.Output()
	var answer struct{ Token string }
	if err == nil && json.Unmarshal(output, &answer) != nil {
		err = errors.New("its answer is not the expected JSON") // the parser's error may quote the token
	}
	if err != nil {
		return "", httpapi.ErrLogin.About(host.String(), "the credentials helper %s gave no token for %s: %w",
			helper[0], host.ForDisplay(), err)
	}
	return answer.Token, nil
}
