package backend

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/lib/pq"

	"tfrepair/internal/parallel"
)

// pgTimeout bounds a connection and its one query.
const pgTimeout = 30 * time.Second

func (b pg) Workspaces(ctx context.Context) ([]string, error) {
	names, err := queryPG[string](ctx, b, "SELECT name FROM "+b.table())
	return workspacesIn(names, "", ""), err
}

func (b pg) ReadWorkspace(ctx context.Context, name string) ([]byte, error) {
	states, err := queryPG[[]byte](ctx, b, "SELECT data FROM "+b.table()+" WHERE name = $1", name)
	if refused, ok := errors.AsType[*pq.Error](err); ok && refused.Code.Name() == "undefined_table" {
		return nil, nil // init has never run here
	}
	if len(states) == 0 {
		return nil, err
	}
	return states[0], err
}

func (b pg) table() string {
	settings, table := b.service(), "states"
	if b.Engine.OpenTofu {
		table = cmp.Or(settings.Text("table_name", "PG_TABLE_NAME"), table)
	}
	schema := cmp.Or(settings.Text("schema_name", "PG_SCHEMA_NAME"), "terraform_remote_state")
	return pq.QuoteIdentifier(schema) + "." + pq.QuoteIdentifier(table)
}

// libraryVariables lists the driver's environment variables that are set for tfrepair or for the engine.
func (b pg) libraryVariables() []string {
	names := []string{"HOME"}
	for _, pair := range append(os.Environ(), b.Environ...) {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "PG") && !strings.HasPrefix(name, "PG_") {
			names = append(names, name)
		}
	}
	return names
}

// queryPG returns the one column of a query's rows. The driver is the one that the engine uses.
func queryPG[T string | []byte](ctx context.Context, b pg, query string, args ...any) ([]T, error) {
	if err := b.service().RequireOwn(b.libraryVariables()...); err != nil {
		return nil, err
	}
	connector, err := pq.NewConnector(b.service().Text("conn_str", "PG_CONN_STR"))
	if err != nil {
		return nil, ErrLogin.About("conn_str", "the connection string cannot be read") // the error would quote it
	}
	db := sql.OpenDB(connector)
	defer func() { _ = db.Close() }()
	ctx, cancel := context.WithTimeout(ctx, pgTimeout)
	defer cancel()
	// The driver does not watch the context during its handshake with the server.
	return parallel.Await(ctx, func() (values []T, err error) {
		rows, err := db.QueryContext(ctx, query, args...)
		if err != nil {
			return nil, err
		}
		defer func() { _ = rows.Close() }()
		for rows.Next() {
			var value T
			if err := rows.Scan(&value); err != nil {
				return nil, err
			}
			values = append(values, value)
		}
		return values, rows.Err()
	})
}
