package backend

import "strings"

// pg keeps a state in a row of PostgreSQL, under an advisory lock, and keeps no
// earlier version.
type pg struct{ general }

// Identity adds the server and the database, which follow the login in a URL.
func (b pg) Identity() Identity {
	identity := b.general.Identity()
	if connection := b.Settings.Get("conn_str").Text(); connection != "" {
		identity.ID += " " + connection[strings.LastIndex(connection, "@")+1:]
	}
	return identity
}

func (pg) Traits() Traits {
	return Traits{
		LockInfoIsCallers: true,
		WhyHolderLives: "If it is still locked, the holder is alive: a pg lock ends with its connection, " +
			"and force-unlock claims success but does nothing.",
		FindHolder: "SELECT pid, usename, client_addr, backend_start FROM pg_locks " +
			"JOIN pg_stat_activity USING (pid) WHERE locktype = 'advisory';",
	}
}
