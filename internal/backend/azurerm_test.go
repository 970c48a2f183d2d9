package backend_test

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"tfrepair/internal/backend"
)

// playAzure serves every login. Each token repeats the credential that it was issued for.
// seen receives the credential of the request for the blob.
func playAzure(seen *string) script {
	return func(w http.ResponseWriter, r *http.Request) {
		const tenant = "https://login.microsoftonline.com/t"
		login := r.Header.Get("Authorization")
		switch path := r.URL.Path; {
		case strings.HasSuffix(path, "openid-configuration"):
			fmt.Fprintf(w, `{"token_endpoint":"%s/token","authorization_endpoint":"%[1]s/a","issuer":"%[1]s/v2.0"}`,
				tenant)
		case path == "/t/token":
			proof := cmp.Or(r.FormValue("client_secret"), r.FormValue("client_assertion"))
			fmt.Fprintf(w, `{"access_token":%q,"expires_in":3600}`, proof)
		case r.URL.Host == "job.test" && login == "Bearer j":
			fmt.Fprintf(w, `{"value":"github","oidcToken":%q}`, r.URL.Query().Get("serviceConnectionId"))
		case r.URL.Host == "identity.test":
			fmt.Fprint(w, `{"access_token":"managed"}`)
		case strings.HasPrefix(path, "/subscriptions/s/resourceGroups/g/") && login == "Bearer cli":
			fmt.Fprint(w, `{"keys":[{"value":"a2V5","permissions":"FULL"}],
				"properties":{"primaryEndpoints":{"blob":"https://a.z1.test/"}}}`)
		case path == "/c/k":
			scheme, _, _ := strings.Cut(login, ":")
			*seen = strings.TrimSuffix(r.URL.Host, ".blob.core.windows.net") + " " + scheme + r.URL.RawQuery
		default:
			w.WriteHeader(http.StatusBadRequest)
		}
	}
}

func TestAzureLogsInAsTheBackendDoes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for az is a shell script")
	}
	bin := t.TempDir()
	writeFile(t, bin, "az", "#!/bin/sh\n"+`echo "{\"id\":\"s\",\"accessToken\":\"$WHO\"}"`)
	t.Setenv("PATH", bin)
	const app = "ARM_USE_AZUREAD=true ARM_TENANT_ID=t ARM_CLIENT_ID=c "
	const job = "ACTIONS_ID_TOKEN_REQUEST_URL=https://job.test/ ACTIONS_ID_TOKEN_REQUEST_TOKEN=j "
	for env, want := range map[string]string{
		app + "ARM_ACCESS_KEY=a2V5 ARM_SAS_TOKEN=sig=1":                            "a SharedKey a",
		app + "ARM_SAS_TOKEN=?sig=1":                                               "a sig=1",
		app + "ARM_CLIENT_SECRET=secret ARM_USE_OIDC=true ARM_OIDC_TOKEN=given":    "a Bearer secret",
		app + job + "ARM_USE_OIDC=true ARM_OIDC_TOKEN=given":                       "a Bearer given",
		app + job + "ARM_USE_OIDC=true":                                            "a Bearer github",
		app + job + "ARM_USE_OIDC=true ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID=ado": "a Bearer ado",
		app + job + "ARM_USE_MSI=true":                                             "a Bearer managed",
		app + "AZURE_CLIENT_SECRET=ignored":                                        "a Bearer cli",
		"":                                                                         "a.z1.test SharedKey a",
	} {
		var seen string
		settings := `{"storage_account_name":"a","container_name":"c","key":"k","resource_group_name":"g",
			"msi_endpoint":"http://identity.test/"}`
		config := scripted(t, "azurerm", settings, playAzure(&seen), strings.Fields(env+" WHO=cli")...)
		if _, err := backend.New(config).Exists(t.Context()); err != nil || seen != want {
			t.Errorf("%s logs in as %q, want %q: %v", env, seen, want, err)
		}
	}
}

func azureRecord(who string) string {
	return base64.StdEncoding.EncodeToString([]byte(`{"ID":"1","Who":"` + who + `"}`))
}

func TestAzureLockAndExistence(t *testing.T) {
	for _, tt := range []struct {
		headers []string
		exists  bool
		lock    string
	}{
		{[]string{"Lease-Status=locked", "Meta-Terraformlockid=" + azureRecord("ci")}, true, "held by ci"},
		{[]string{"Lease-Status=unlocked", "Meta-Terraformlockid=" + azureRecord("ci")}, true, ""},
		{[]string{"Lease-Status=locked"}, true, "held by "},
		{[]string{"Error-Code=BlobNotFound"}, false, ""},
		{[]string{"Error-Code=ContainerNotFound"}, false, "error"},
	} {
		config := scripted(t, "azurerm", azureBlock, func(w http.ResponseWriter, r *http.Request) {
			wantSame(t, "the request", r.Method+" "+r.URL.Path, "HEAD /c/dir/kenv:prod")
			for _, header := range tt.headers {
				name, value, _ := strings.Cut(header, "=")
				w.Header().Set("X-Ms-"+name, value)
			}
			if !tt.exists {
				w.WriteHeader(http.StatusNotFound)
			}
		})
		config.Workspace = "prod"
		b, got := backend.New(config), ""
		if lock, err := b.Lock(t.Context()); err != nil {
			got = "error"
		} else if lock != nil {
			got = "held by " + lock.Who
		}
		exists, _ := b.Exists(t.Context())
		if got != tt.lock || exists != tt.exists {
			t.Errorf("%q gives the lock %q, and existence %v", tt.headers, got, exists)
		}
	}
}

// listing serves one blob a page, and answers a read with its query.
func listing(t *testing.T, blobs ...string) backend.Backend {
	t.Helper()
	return backend.New(scripted(t, "azurerm", azureBlock, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/c" {
			fmt.Fprint(w, r.URL.RawQuery)
			return
		}
		marker := r.URL.Query().Get("marker")
		blob := "<Name>dir/kenv:other</Name>"
		if len(marker) < len(blobs) {
			blob = "<Name>dir/k</Name>" + blobs[len(marker)]
		}
		fmt.Fprintf(w, "<EnumerationResults><Blobs><Blob>%s</Blob></Blobs><NextMarker>%s.</NextMarker></EnumerationResults>",
			blob, marker)
	}))
}

func TestAzureHistory(t *testing.T) {
	at := func(day int) string { return fmt.Sprintf("2020-01-0%dT00:00:00.0000000Z", day) }
	blob := func(kind string, day int, content, who string) string {
		text := fmt.Sprintf("<Properties><Content-Length>%d</Content-Length><Content-MD5>%s</Content-MD5></Properties>",
			len(content), content)
		if who != "" {
			text += "<Metadata><Terraformlockid>" + azureRecord(who) + "</Terraformlockid></Metadata>"
		}
		if kind != "" {
			text += fmt.Sprintf("<%s>%s</%[1]s>", kind, at(day))
		}
		return text
	}
	versions := []string{
		blob("VersionId", 1, "", ""), blob("VersionId", 2, "one", "ann"), blob("VersionId", 3, "one", ""),
		blob("VersionId", 4, "one", "bo"), blob("VersionId", 5, "two", "bo"),
	}
	b := listing(t, versions...)
	wantSame(t, "a deleted blob", outline(t, b, 0), "deleted* "+at(5)+"(bo) "+at(4)+"(ann)")
	b = listing(t, append(versions, blob("VersionId", 6, "two", "")+"<IsCurrentVersion>true</IsCurrentVersion>")...)
	wantSame(t, "versions", outline(t, b, 0), at(6)+"*(bo) "+at(4)+"(ann)")
	b = listing(t, blob("", 0, "two", ""), blob("Snapshot", 1, "", "ann"), blob("Snapshot", 2, "one", "bo"))
	wantSame(t, "snapshots", outline(t, b, 0), "current*(bo) snapshot-"+at(2)+"(ann)")
	for id, want := range map[string]string{at(1): "versionid", "snapshot-" + at(1): "snapshot", "current": ""} {
		query, err := b.ReadVersion(t.Context(), id)
		if got, _, _ := strings.Cut(string(query), "="); err != nil || got != want {
			t.Errorf("%s is read with %q, %v", id, query, err)
		}
	}
	download := strings.Join(b.PutBack("snapshot-" + at(2))[0], " ")
	if !strings.Contains(download, "--snapshot "+at(2)) {
		t.Errorf("a snapshot is fetched with %s", download)
	}
	if _, err := listing(t, blob("", 0, "one", "")).Versions(t.Context(), 0); !errors.Is(err, backend.ErrNoHistory) {
		t.Errorf("a blob alone gives %v", err)
	}

	deleted, err := listing(t, "<Deleted>true</Deleted><Properties><Content-Length>9</Content-Length>"+
		"<RemainingRetentionDays>3</RemainingRetentionDays></Properties>").SoftDeleted(t.Context())
	if err != nil || len(deleted) != 1 || time.Until(deleted[0].Deadline) < 47*time.Hour {
		t.Fatalf("the soft deletions are %+v, %v", deleted, err)
	}
	wantSame(t, "the command", strings.Join(deleted[0].Restore, " "),
		"az storage blob undelete --name dir/k --account-name a --container-name c")
}
