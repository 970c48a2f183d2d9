package tfhistory

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tfrepair/internal/attr"
	"tfrepair/internal/backend"
	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakegitlab"
	"tfrepair/internal/progress"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

const manyVersions = 5000

// A longHistory has the serials 1 to 5,000, each written under a separate lock, and is served a page at a time.
// It contains x.a until the serial lostAt.
type longHistory struct{ lostAt int }

func (h longHistory) state(serial int) string {
	if serial < h.lostAt {
		return text(serial, "a=1", fmt.Sprint("b=", serial))
	}
	return text(serial, fmt.Sprint("b=", serial))
}

func lockRecord(serial int) string {
	return fmt.Sprintf(`{"Who":"user%d","Operation":"state-rm"}`, serial)
}

// moment returns the time of a write, plus some seconds.
func moment(serial, seconds int) string {
	return time.Unix(int64(1_600_000_000+60*serial+seconds), 0).UTC().Format(time.RFC3339)
}

func number(text string) int {
	n, _ := strconv.Atoi(text) // a first page has no marker
	return n
}

func (h longHistory) s3(w http.ResponseWriter, r *http.Request) {
	const item = "<%[1]s><Key>%s</Key><VersionId>%d</VersionId><IsLatest>%t</IsLatest>" +
		"<LastModified>%s</LastModified></%[1]s>"
	query := r.URL.Query()
	switch key, serial := query.Get("prefix"), number(query.Get("versionId")); r.URL.Path {
	case "/b/k":
		fmt.Fprint(w, h.state(serial))
	case "/b/k.tflock":
		fmt.Fprint(w, lockRecord(serial))
	default:
		done := number(query.Get("version-id-marker"))
		if done == manyVersions {
			key, done = "k.tflock", 0 // the prefix matches the locks too
		}
		fmt.Fprintf(w, "<ListVersionsResult><IsTruncated>true</IsTruncated><NextKeyMarker>%s</NextKeyMarker>"+
			"<NextVersionIdMarker>%d</NextVersionIdMarker>", key, done+PageSize)
		for i := range PageSize {
			if key == "k" {
				fmt.Fprintf(w, item, "Version", key, manyVersions-done-i, done+i == 0, moment(manyVersions-done-i, 0))
			} else if serial := manyVersions - i/2; i%2 == 0 {
				fmt.Fprintf(w, item, "DeleteMarker", key, -serial, i == 0, moment(serial, 1))
			} else {
				fmt.Fprintf(w, item, "Version", key, serial, false, moment(serial, -1))
			}
		}
		fmt.Fprint(w, "</ListVersionsResult>")
	}
}

func (h longHistory) gcs(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	switch name, serial := query.Get("prefix"), number(query.Get("generation")); {
	case strings.HasSuffix(r.URL.Path, ".tfstate"):
		fmt.Fprint(w, h.state(serial))
	case strings.HasSuffix(r.URL.Path, ".tflock"):
		fmt.Fprint(w, lockRecord(serial))
	case query.Has("softDeleted"):
		fmt.Fprint(w, "{}")
	default:
		done, items := number(query.Get("pageToken")), []string{}
		for serial := done + 1; serial <= done+PageSize; serial++ {
			from, until := moment(serial, 0), moment(serial+1, 0)
			if strings.HasSuffix(name, ".tflock") {
				from, until = moment(serial, -1), moment(serial, 1)
			} else if serial == manyVersions {
				until = time.Time{}.Format(time.RFC3339)
			}
			items = append(items, fmt.Sprintf(`{"name":%q,"generation":"%d","timeCreated":%q,"timeDeleted":%q}`,
				name, serial, from, until))
		}
		next := strings.TrimPrefix(strconv.Itoa(done+PageSize), strconv.Itoa(manyVersions))
		fmt.Fprintf(w, `{"items":[%s],"nextPageToken":%q}`, strings.Join(items, ","), next)
	}
}

// azure has three versions for each write: one as the lock is taken, one of the write, and one of the release.
func (h longHistory) azure(w http.ResponseWriter, r *http.Request) {
	const pageSize = 5000
	query := r.URL.Query()
	if query.Get("comp") != "list" {
		written, _ := time.Parse(time.RFC3339, query.Get("versionid")) // the check that the blob exists has no version
		fmt.Fprint(w, h.state(int(written.Unix()-1_600_000_000)/60))
		return
	}
	done := number(query.Get("marker"))
	fmt.Fprint(w, "<EnumerationResults><Blobs>")
	for i := done; i < done+pageSize; i++ {
		serial, record := i/3+1, ""
		if i%3 != 1 {
			record = base64.StdEncoding.EncodeToString([]byte(lockRecord(serial + i%3/2)))
		}
		fmt.Fprintf(w, "<Blob><Name>k</Name><VersionId>%s</VersionId><IsCurrentVersion>%t</IsCurrentVersion>"+
			"<Properties><Content-Length>1</Content-Length><Content-MD5>%d</Content-MD5></Properties>"+
			"<Metadata><Terraformlockid>%s</Terraformlockid></Metadata></Blob>",
			moment(serial, i%3), i == 3*manyVersions-1, serial, record)
	}
	next := strings.TrimPrefix(strconv.Itoa(done+pageSize), strconv.Itoa(3*manyVersions))
	fmt.Fprintf(w, "</Blobs><NextMarker>%s</NextMarker></EnumerationResults>", next)
}

func (h longHistory) gitlab(w http.ResponseWriter, r *http.Request) {
	if _, serial, ok := strings.Cut(r.URL.Path, "/versions/"); ok {
		fmt.Fprint(w, h.state(number(serial)))
	} else if r.URL.Path == fakegitlab.Path {
		fmt.Fprint(w, h.state(manyVersions))
	} else {
		w.WriteHeader(http.StatusUnauthorized) // as GraphQL answers a job's token
	}
}

// toServer sends every request to one server, since the azurerm backend has no setting for its endpoint.
type toServer struct{ *httptest.Server }

func (s toServer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.URL.Scheme, r.URL.Host = "http", s.Listener.Addr().String()
	return s.Client().Transport.RoundTrip(r)
}

// counted returns the real client of a backend whose server is a handler, and the count of its requests.
func counted(t *testing.T, kind, settings string, serve http.HandlerFunc) (backend.Backend, *atomic.Int32) {
	t.Helper()
	calls := &atomic.Int32{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		serve(w, r)
	}))
	t.Cleanup(server.Close)
	config := backend.Config{
		Type: kind, Settings: attr.OfJSON([]byte(strings.ReplaceAll(settings, "URL", server.URL))), Dir: t.TempDir(),
		Workspace: "default", Getenv: terraform.Env{}.Get, Transport: toServer{server},
	}
	if kind == "s3" {
		config.Getenv = os.Getenv // the SDK reads the process's environment
	}
	return backend.New(config), calls
}

func TestASearchOfFiveThousandVersionsTakesFortyCalls(t *testing.T) {
	if testing.Short() {
		t.Skip("it parses 5,000 versions on each backend")
	}
	losses := []int{905} // the slowest to find, at the end of the widest gap
	if lab.Exhaustive() {
		losses = append(losses, manyVersions, 4923, 2)
	}
	for _, tt := range []struct {
		kind, settings string
		serve          func(longHistory, http.ResponseWriter, *http.Request)
		writerFrom     int // the oldest serial whose writer can be known
	}{
		{"s3", `{"bucket":"b","key":"k","region":"us-east-1","use_path_style":true,"use_lockfile":true,
			"access_key":"made-up","secret_key":"made-up","skip_metadata_api_check":true,
			"endpoints":{"s3":"URL"}}`, longHistory.s3, 4501},
		{"gcs", `{"bucket":"b","access_token":"t","storage_custom_endpoint":"URL/storage/v1/"}`, longHistory.gcs, 1},
		{
			"azurerm", `{"storage_account_name":"a","container_name":"c","key":"k","access_key":"a2V5"}`,
			longHistory.azure, 1,
		},
		{"http", `{"address":"URL` + fakegitlab.Path + `","username":"u","password":"t"}`, longHistory.gitlab, 5001},
	} {
		for _, lostAt := range losses {
			t.Run(fmt.Sprint(tt.kind, " ", lostAt), func(t *testing.T) {
				h := longHistory{lostAt}
				store, calls := counted(t, tt.kind, tt.settings, func(w http.ResponseWriter, r *http.Request) {
					tt.serve(h, w, r)
				})
				var events int
				ctx := progress.With(t.Context(), func(progress.Event) { events++ })
				// These are all the questions that `tfrepair versions ADDRESS` asks.
				if store.Traits().ReadCreatesState {
					_, _ = store.Exists(ctx)
				}
				timeline, err := Open(ctx, Source{Store: store, Current: parse(t, h.state(manyVersions))}, 0)
				if err != nil || len(timeline.Versions) != manyVersions {
					t.Fatalf("the listing gives %v", err)
				}
				log := timeline.Blame(ctx, func(addr addrs.Address) bool { return addr.Name == "a" })
				_, _ = store.SoftDeleted(ctx)

				i := slices.IndexFunc(log, func(r Revision) bool { return r.State.Serial == uint64(lostAt) })
				if i < 0 || len(log[i].Changes) != 1 || log[i].Changes[0].After != nil || calls.Load() > 40 {
					t.Fatalf("%d calls found %+v", calls.Load(), log)
				}
				if lock := log[i].Lock; (lock != nil &&
					lock.Who == fmt.Sprint("user", lostAt)) != (lostAt >= tt.writerFrom) {
					t.Errorf("it was written under %+v", lock)
				}
				if events < 10 {
					t.Errorf("the search told of its progress %d times", events)
				}

				calls.Store(0)
				timeline, err = Open(ctx, Source{Store: store}, 0)
				if err != nil || len(timeline.Log(ctx)) != manyVersions || calls.Load() > maxCalls {
					t.Errorf("the list took %d calls: %v", calls.Load(), err)
				}
			})
		}
	}
}
