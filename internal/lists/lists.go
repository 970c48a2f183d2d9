// Package lists holds the operations on slices that package slices lacks.
package lists

import "slices"

// Where returns the items for which keep returns true.
func Where[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// Map converts each item.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Set returns a map in which each item is true.
func Set[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// GroupBy gathers the items that share a key, in order of first appearance.
func GroupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, ok := index[k]; !ok {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// Connected groups the items that share a key, directly or through other items, in order of first appearance.
func Connected[T any, K comparable](items []T, keys func(T) []K) [][]T {
	first, leader := map[K]int{}, make([]int, len(items))
	top := func(i int) int {
		for leader[i] != i {
			leader[i] = leader[leader[i]]
			i = leader[i]
		}
		return i
	}
	indexes := make([]int, len(items))
	for i, item := range items {
		indexes[i], leader[i] = i, i
		for _, key := range keys(item) {
			if _, seen := first[key]; !seen {
				first[key] = i
			}
			leader[top(i)] = top(first[key])
		}
	}
	return Map(GroupBy(indexes, top), func(group []int) []T { return Map(group, func(i int) T { return items[i] }) })
}

// Distinct returns the items in their order, without duplicates.
func Distinct[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	return Where(items, func(item T) bool {
		first := !seen[item]
		seen[item] = true
		return first
	})
}
