package vault

import (
	"context"
	"errors"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/service/vaultapi"
)

// An answer is the outcome of a read, as the pass remembers it.
type answer[T any] struct {
	value T
	err   error
}

func remember[K comparable, T any](s *scan, key K, read func() (T, error)) (T, error) {
	a := detect.Memo(s.Pass, key, func() (a answer[T]) {
		a.value, a.err = read()
		return a
	})
	return a.value, a.err
}

// client returns a scope's client. If there is none, findUnavailable says why.
func (s *scan) client(ctx context.Context, scope fix.Vault) (*vaultapi.Client, bool) {
	client, err := s.Vault(ctx, scope.Provider)
	if err != nil {
		return nil, false
	}
	return client.In(scope.Namespace), true
}

// stepScope returns a scope as a step or a command needs it.
func (s *scan) stepScope(ctx context.Context, scope fix.Vault) fix.Vault {
	if client, ok := s.client(ctx, scope); ok {
		scope.FullNamespace = client.Namespace()
	}
	return scope
}

var errNoClient = errors.New("the provider cannot log in")

var tableNames = map[vaultapi.Table]string{
	vaultapi.Auth: "auth methods", vaultapi.Engines: "secrets engines", vaultapi.Audit: "audit devices",
}

// table returns a mount table, or reports that it could not be checked.
func (s *scan) table(ctx context.Context, scope fix.Vault, which vaultapi.Table) (*table, bool) {
	t, err := s.readTable(ctx, scope, which)
	if err != nil && !errors.Is(err, errNoClient) {
		s.notChecked(scope, "sys/"+string(which), "the "+tableNames[which], err)
	}
	return t, err == nil
}

func (s *scan) readTable(ctx context.Context, scope fix.Vault, which vaultapi.Table) (*table, error) {
	type key struct {
		fix.Vault
		vaultapi.Table
	}
	return remember(s, key{scope, which}, func() (*table, error) {
		client, ok := s.client(ctx, scope)
		if !ok {
			return nil, errNoClient
		}
		mounts, err := client.Mounts(ctx, which)
		return newTable(mounts), err
	})
}

func (s *scan) notChecked(scope fix.Vault, path, what string, cause error) {
	subject := vaultapi.CleanPath(scope.Provider.String() + "/" + scope.Namespace + "/" + path)
	f := detect.NotChecked(subject, what+" of provider "+scope.Provider.String(), cause)
	if errors.Is(cause, vaultapi.ErrDenied) {
		f.Advice = "Let the provider's token read or list " + path + "."
	}
	s.add(f)
}

func (s *scan) aliases(ctx context.Context, scope fix.Vault) ([]vaultapi.Alias, error) {
	type key struct{ fix.Vault }
	return remember(s, key{scope}, func() ([]vaultapi.Alias, error) {
		client, _ := s.client(ctx, scope)
		return client.Aliases(ctx)
	})
}

// contents looks inside a mount that was found in one of the scope's tables.
func (s *scan) contents(ctx context.Context, scope fix.Vault, m vaultapi.Mount) vaultapi.Contents {
	client, _ := s.client(ctx, scope)
	return client.Contents(ctx, m, func() ([]vaultapi.Alias, error) { return s.aliases(ctx, scope) })
}
