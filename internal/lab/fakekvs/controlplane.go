package fakekvs

import (
	"cmp"
	"encoding/xml"
	"net/http"
	"regexp"
	"strconv"
	"time"
)

type storeXML struct {
	XMLName          xml.Name `xml:"KeyValueStore"`
	Name             string
	ID               string `xml:"Id"`
	ARN              string
	Comment          string `xml:",omitempty"`
	Status           string
	LastModifiedTime string
}

func (s *Store) xml() storeXML {
	status := "READY"
	if s.Provisioning > 0 {
		status = "PROVISIONING"
	}
	return storeXML{
		Name: s.Name, ID: s.ID, ARN: s.ARN, Comment: s.Comment,
		Status: status, LastModifiedTime: s.modified.UTC().Format(time.RFC3339),
	}
}

func byName(handle func(*Store, request) answer) func(*Server, request) answer {
	return func(s *Server, req request) answer {
		store, ok := s.stores[req.Store]
		if !ok {
			return refuse(http.StatusNotFound, "EntityNotFound", "The specified KeyValueStore does not exist.")
		}
		return handle(store, req)
	}
}

func (s *Server) createStore(req request) answer {
	var in struct{ Name, Comment string }
	if err := xml.Unmarshal(req.body, &in); err != nil {
		return malformed(err)
	}
	if s.stores[in.Name] != nil {
		return refuse(http.StatusConflict, "EntityAlreadyExists", "")
	}
	store := s.create(in.Name, in.Comment)
	store.Provisioning = 1
	return answer{http.StatusCreated, store.ControlETag, store.xml()}
}

func (s *Server) listStores(req request) answer {
	limit, err := strconv.Atoi(cmp.Or(req.query.Get("MaxItems"), "100"))
	if err != nil || limit < 1 {
		return refuse(http.StatusBadRequest, "InvalidArgument", "MaxItems must be a positive number.")
	}
	names, next := page(s.stores, req.query.Get("Marker"), limit)
	list := struct {
		XMLName            xml.Name `xml:"KeyValueStoreList"`
		NextMarker         string   `xml:",omitempty"`
		MaxItems, Quantity int
		Items              []storeXML `xml:"Items>KeyValueStore"`
	}{NextMarker: next, MaxItems: limit, Quantity: len(names)}
	for _, name := range names {
		list.Items = append(list.Items, s.stores[name].xml())
	}
	return answer{status: http.StatusOK, body: list}
}

func describeStore(store *Store, _ request) answer {
	store.Provisioning = max(0, store.Provisioning-1)
	return answer{http.StatusOK, store.ControlETag, store.xml()}
}

func updateStore(store *Store, req request) answer {
	if req.IfMatch != store.ControlETag {
		return mismatch(req.IfMatch)
	}
	var in struct{ Comment string }
	if err := xml.Unmarshal(req.body, &in); err != nil {
		return malformed(err)
	}
	store.Comment = in.Comment
	store.touchControl()
	return answer{http.StatusOK, store.ControlETag, store.xml()}
}

func (s *Server) deleteStore(req request) answer {
	return byName(func(store *Store, req request) answer {
		if req.IfMatch != store.ControlETag {
			return mismatch(req.IfMatch)
		}
		s.remove(store)
		return answer{status: http.StatusNoContent}
	})(s, req)
}

var controlETag = regexp.MustCompile(`^E[0-9A-Z]+$`)

func mismatch(etag string) answer {
	if !controlETag.MatchString(etag) {
		return refuse(http.StatusBadRequest, "InvalidIfMatchVersion",
			"The If-Match version is missing or not valid for the resource.")
	}
	return refuse(http.StatusPreconditionFailed, "PreconditionFailed",
		"The request failed because it didn't meet the preconditions in one or more request-header fields.")
}

func listTags(*Server, request) answer {
	return answer{status: http.StatusOK, body: struct {
		XMLName xml.Name `xml:"Tags"`
		Items   string
	}{}}
}
