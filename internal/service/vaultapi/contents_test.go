package vaultapi_test

import (
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/service/vaultapi"
)

func TestContents(t *testing.T) {
	var (
		jwt    = vaultapi.Mount{Table: vaultapi.Auth, Path: "m", Type: "jwt", Accessor: "auth_jwt_1"}
		ldap   = vaultapi.Mount{Table: vaultapi.Auth, Path: "m", Type: "ldap"}
		engine = func(kind string) vaultapi.Mount {
			return vaultapi.Mount{Table: vaultapi.Engines, Path: "m", Type: kind}
		}
		kv2    = vaultapi.Mount{Table: vaultapi.Engines, Path: "m", Type: "kv", Options: parse(t, `{"version":"2"}`)}
		denied = refused(403, "permission denied")
	)
	type replies map[string]reply
	for name, tc := range map[string]struct {
		mount   vaultapi.Mount
		replies replies
		want    string
	}{
		"fresh":        {jwt, nil, "empty"},
		"config":       {jwt, replies{"GET auth/m/config": data(`{"jwks_url":"x"}`)}, "config"},
		"roles":        {jwt, replies{"LIST auth/m/role": data(`{"keys":["a","b"]}`)}, "2 roles"},
		"roles denied": {jwt, replies{"LIST auth/m/role": denied}, "unknown"},
		"leases": {jwt, replies{
			"LIST sys/leases/lookup/auth/m":       data(`{"keys":["login/"]}`),
			"LIST sys/leases/lookup/auth/m/login": data(`{"keys":["h1"]}`),
		}, "1 lease"},
		"leases denied": {jwt, replies{"LIST sys/leases/lookup/auth/m": denied}, "unknown"},
		"aliases": {jwt, replies{
			"LIST identity/entity-alias/id": data(`{"keys":["1","2"],"key_info":{"1":{"mount_accessor":"auth_jwt_1"},"2":{"mount_accessor":"other"}}}`),
			"LIST identity/group-alias/id":  data(`{"keys":["3"],"key_info":{"3":{"mount_accessor":"auth_jwt_1"}}}`),
		}, "2 aliases"},
		"aliases denied": {jwt, replies{"LIST identity/group-alias/id": denied}, "unknown"},
		"defaults":       {ldap, replies{"GET auth/m/config": data(`{"url":"ldap://127.0.0.1","binddn":"","groupattr":"cn"}`)}, "empty"},
		"more than defaults": {ldap, replies{"GET auth/m/config": data(`{"url":"ldaps://dc","binddn":""}`)},
			"config"},
		"soft-deleted secrets": {kv2, replies{"LIST m/metadata": data(`{"keys":["a","t/"]}`),
			"LIST m/metadata/t": data(`{"keys":["b","c"]}`)}, "3 secrets"},
		"a closed folder": {kv2, replies{"LIST m/metadata": data(`{"keys":["t/"]}`), "LIST m/metadata/t": denied},
			"at least 1 secret"},
		"no CA": {engine("ssh"),
			replies{"GET m/config/ca": refused(400, "keys haven't been configured yet")}, "empty"},
		"a CA is in no list": {engine("ssh"), replies{"GET m/config/ca": data(`{"public_key":"k"}`)}, "config"},
		"write-only config":  {engine("rabbitmq"), nil, "unknown"},
		"unknown type":       {engine("acme-plugin"), nil, "unknown"},
	} {
		s := newServer(t)
		for line, r := range tc.replies {
			s.on(line, r)
		}
		c := s.client(t)
		found := c.Contents(t.Context(), tc.mount, func() ([]vaultapi.Alias, error) { return c.Aliases(t.Context()) })
		if got := summarise(found); got != tc.want {
			t.Errorf("%s: got %q (%v), want %q", name, got, found.Unanswered, tc.want)
		}
	}
}

func summarise(c vaultapi.Contents) string {
	switch {
	case c.Empty():
		return "empty"
	case c.Config == vaultapi.ConfigWritten:
		return "config"
	case !c.Holds():
		return "unknown"
	}
	return strings.Trim(fmt.Sprint(c.Counts), "[]")
}

func TestCountingAHugeTreeStops(t *testing.T) {
	s, folders := newServer(t), make([]string, 1000)
	for i := range folders {
		folders[i] = fmt.Sprintf(`"%d/"`, i)
		s.on(fmt.Sprintf("LIST m/%d", i), data(`{"keys":["a"]}`))
	}
	s.on("LIST m", data(`{"keys":[`+strings.Join(folders, ",")+`]}`))
	found := s.client(t).Contents(t.Context(), vaultapi.Mount{Table: vaultapi.Engines, Path: "m", Type: "kv"}, nil)
	if got, calls := summarise(found), len(s.received("LIST m")); got != "at least 1000 secrets" || calls != 50 {
		t.Errorf("got %q in %d calls", got, calls)
	}
}
