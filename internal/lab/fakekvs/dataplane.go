package fakekvs

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"strconv"
)

// The service's quotas.
const (
	maxBatch      = 50
	maxKeyBytes   = 512
	maxValueBytes = 1 << 10
	maxStoreBytes = 5 << 20
)

type pair struct{ Key, Value string }

type counts struct{ ItemCount, TotalSizeInBytes int }

func (s *Store) counts() counts { return counts{len(s.Keys), size(s.Keys)} }

func byARN(handle func(*Store, request) answer) func(*Server, request) answer {
	return func(s *Server, req request) answer {
		unready := refuse(http.StatusConflict, "ConflictException", "Key-Value-Store was not in expected state")
		for _, store := range s.stores {
			if store.ARN != req.Store {
				continue
			}
			if store.Provisioning > 0 {
				return unready
			}
			return handle(store, req)
		}
		if s.deleted[req.Store] && req.Action == Data+"DescribeKeyValueStore" {
			return unready
		}
		return refuse(http.StatusNotFound, "ResourceNotFoundException", "No such Key-Value-Store exists")
	}
}

func describeData(store *Store, _ request) answer {
	return answer{http.StatusOK, store.DataETag, struct {
		counts
		KvsARN, Status        string
		Created, LastModified int64
	}{store.counts(), store.ARN, "READY", store.created.Unix(), store.written.Unix()}}
}

func listKeys(store *Store, req request) answer {
	limit, err := strconv.Atoi(cmp.Or(req.query.Get("MaxResults"), "10"))
	if err != nil || limit < 1 || limit > maxBatch {
		return refuse(http.StatusBadRequest, "ValidationException", "MaxResults must be between 1 and 50")
	}
	keys, next := page(store.Keys, req.query.Get("NextToken"), limit)
	items := make([]pair, len(keys))
	for i, key := range keys {
		items[i] = pair{key, store.Keys[key]}
	}
	return answer{status: http.StatusOK, body: struct {
		Items     []pair
		NextToken string `json:",omitempty"`
	}{items, next}}
}

func getKey(store *Store, req request) answer {
	value, ok := store.Keys[req.Key]
	if !ok {
		return refuse(http.StatusNotFound, "ResourceNotFoundException", "No such Key exists")
	}
	return answer{status: http.StatusOK, body: struct {
		pair
		counts
	}{pair{req.Key, value}, store.counts()}}
}

func putKey(store *Store, req request) answer {
	put := pair{Key: req.Key}
	if err := json.Unmarshal(req.body, &put); err != nil {
		return malformed(err)
	}
	return store.write(req.IfMatch, []pair{put}, nil)
}

func deleteKey(store *Store, req request) answer {
	return store.write(req.IfMatch, nil, []pair{{Key: req.Key}})
}

func updateKeys(store *Store, req request) answer {
	var in struct{ Puts, Deletes []pair }
	if err := json.Unmarshal(req.body, &in); err != nil {
		return malformed(err)
	}
	return store.write(req.IfMatch, in.Puts, in.Deletes)
}

func (s *Store) write(etag string, puts, deletes []pair) answer {
	if s.Races > 0 {
		s.Races--
		s.touchData()
	}
	if etag != s.DataETag {
		return refuse(http.StatusBadRequest, "ValidationException",
			"Pre-Condition failed during update of Key-Value-Store")
	}
	if len(puts)+len(deletes) > maxBatch {
		return overQuota("key values pairs that you can update in a single API request")
	}
	after := maps.Clone(s.Keys)
	for _, put := range puts {
		switch {
		case len(put.Key) > maxKeyBytes:
			return overQuota("size of a key in a key value pair")
		case len(put.Value) > maxValueBytes:
			return overQuota("size of the value in a key value pair")
		}
		after[put.Key] = put.Value
	}
	for _, gone := range deletes {
		delete(after, gone.Key)
	}
	if size(after) > maxStoreBytes {
		return overQuota("size of an individual key value store")
	}
	// Deleting an absent key succeeds and keeps the etag.
	if len(puts) > 0 || len(after) != len(s.Keys) {
		s.Keys = after
		s.touchData()
	}
	return answer{http.StatusOK, s.DataETag, s.counts()}
}

func overQuota(quota string) answer {
	return refuse(http.StatusPaymentRequired, "ServiceQuotaExceededException", "Limit exceeded: Maximum "+quota)
}
