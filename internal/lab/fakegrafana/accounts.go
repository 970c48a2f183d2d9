package fakegrafana

import (
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"
)

type account struct {
	ID         int    `json:"id"`
	OrgID      int    `json:"orgId"`
	Name       string `json:"name"`
	Login      string `json:"login"`
	Role       string `json:"role"`
	IsDisabled bool   `json:"isDisabled"`
}

// Token is a service account's token.
type Token struct {
	ID, Account      int
	Name, Key        string
	Created, Expires time.Time // Expires is zero if it never does
	Revoked          bool
}

var noAccount = refuse(http.StatusNotFound, "service account not found", "serviceaccounts.ErrNotFound")

// number parses an ID that a route's pattern matched. It returns 0 if there is no ID.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func (s *Server) serveAccounts(r *http.Request, args []string) answer {
	if r.Method == http.MethodPost {
		return s.createAccount(r)
	}
	row := s.accounts[number(args[0])]
	switch {
	case row == nil:
		return noAccount
	case r.Method == http.MethodPatch:
		if !decode(r, row) {
			return badRequest
		}
		return ok(object{"id": row.ID, "message": "Service account updated", "serviceaccount": row})
	case r.Method == http.MethodDelete:
		s.deleteAccount(row)
		return say(http.StatusOK, "Service account deleted")
	}
	return ok(row)
}

func (s *Server) createAccount(r *http.Request) answer {
	row := &account{OrgID: 1}
	if !decode(r, row) {
		return badRequest
	}
	if s.accountNamed(row.Name) != nil {
		return refuse(http.StatusBadRequest, "service account already exists", "serviceaccounts.ErrAlreadyExists")
	}
	row.ID, row.Login = s.nextID(), "sa-1-"+row.Name
	s.accounts[row.ID] = row
	return answer{http.StatusCreated, row}
}

func (s *Server) accountNamed(name string) *account {
	return find(s.accounts, func(a *account) bool { return a.Name == name })
}

func (s *Server) deleteAccount(row *account) {
	delete(s.accounts, row.ID)
	maps.DeleteFunc(s.tokens, func(_ int, t *Token) bool { return t.Account == row.ID })
}

func (s *Server) serveTokens(r *http.Request, args []string) answer {
	owner, id := number(args[0]), number(args[1])
	switch {
	case r.Method == http.MethodGet:
		return s.listTokens(owner)
	case s.accounts[owner] == nil:
		return noAccount
	case r.Method == http.MethodPost:
		return s.createToken(r, owner)
	case s.tokens[id] == nil:
		return refuse(http.StatusNotFound, "service account token not found", "serviceaccounts.ErrTokenNotFound")
	}
	delete(s.tokens, id)
	return say(http.StatusOK, "Service account token deleted")
}

func (s *Server) createToken(r *http.Request, owner int) answer {
	var in struct {
		Name          string
		SecondsToLive int
	}
	if !decode(r, &in) {
		return badRequest
	}
	// Names are unique in the organisation, and an expired token keeps its name.
	if s.tokenNamed(in.Name) != nil {
		return refuse(http.StatusBadRequest, "service account token with given name already exists in the organization",
			"serviceaccounts.ErrTokenAlreadyExists")
	}
	token := &Token{ID: s.nextID(), Account: owner, Name: in.Name, Key: "standin_" + rand.Text(), Created: s.now()}
	if in.SecondsToLive > 0 {
		token.Expires = token.Created.Add(time.Duration(in.SecondsToLive) * time.Second)
	}
	s.tokens[token.ID] = token
	return ok(object{"id": token.ID, "name": token.Name, "key": token.Key})
}

func (s *Server) listTokens(owner int) answer {
	list := []object{}
	for _, id := range slices.Sorted(maps.Keys(s.tokens)) {
		t := s.tokens[id]
		if t.Account != owner {
			continue
		}
		row := object{
			"id": t.ID, "name": t.Name, "created": t.Created, "hasExpired": s.expired(t), "isRevoked": t.Revoked,
			"expiration": nil, "secondsUntilExpiration": 0,
		}
		if !t.Expires.IsZero() {
			row["expiration"], row["secondsUntilExpiration"] = t.Expires, max(0, t.Expires.Sub(s.now()).Seconds())
		}
		list = append(list, row)
	}
	return ok(list)
}

func (s *Server) tokenNamed(name string) *Token {
	return find(s.tokens, func(t *Token) bool { return t.Name == name })
}

func (s *Server) expired(t *Token) bool { return !t.Expires.IsZero() && !t.Expires.After(s.now()) }
