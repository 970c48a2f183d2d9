apiVersion: v1
kind: ConfigMap
metadata: {name: "{{ .Release.Name }}"}
data: {v: "{{ .Values.v }}"}
{{- if eq (toString .Values.v) "hang" }}
---
# No controller runs this hook, so Helm waits for it until it is killed.
apiVersion: batch/v1
kind: Job
metadata: {name: "{{ .Release.Name }}", annotations: {helm.sh/hook: "post-install,pre-upgrade"}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: none.invalid/none}]}}}
{{- end }}
