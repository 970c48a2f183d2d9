package backend

import "strings"

// pg keeps a state in a row of PostgreSQL, under an advisory lock, and keeps no
// earlier version.
type pg struct{ general }

// Identity adds the connection string without its password. In a URL the server
// and the database follow the login.
func (b pg) Identity() Identity {
	identity := b.general.Identity()
	connection := b.Settings.Get("conn_str").Text()
	if connection == "" {
		return identity
	}
	place, isURL := withoutPassword(connection), urlScheme.MatchString(connection)
	if isURL {
		place = afterLogin(place)
	}
	if former := afterLogin(connection); !isURL || former != place {
		identity.FormerID = identity.ID + " " + former
	}
	identity.ID += " " + place
	return identity
}

func afterLogin(connection string) string { return connection[strings.LastIndex(connection, "@")+1:] }

func (b pg) Traits() Traits {
	return Traits{
		LockInfoIsCallers: true, ReadCreatesState: b.named(),
		WhyHolderLives: "If the state is still locked, the holder is still running: a pg lock is released when " +
			"its connection closes. force-unlock reports success, but does nothing.",
		FindHolder: "SELECT pid, usename, client_addr, backend_start FROM pg_locks " +
			"JOIN pg_stat_activity USING (pid) WHERE locktype = 'advisory';",
	}
}
