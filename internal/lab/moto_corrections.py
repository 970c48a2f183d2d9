"""Runs moto's server, with corrections for answers in which moto omits what AWS returns."""

import re
import uuid

import xmltodict
from moto.cloudfront import responses as cloudfront
from moto.cloudfront.models import Origin
from moto.ec2.responses import nat_gateways
from moto.efs.models import MountTarget
from moto.rds.models import DBInstance
from moto.s3.responses import S3Response
from moto.server import main


def after(owner, name):
    """Runs the decorated function after each call of a method, with the same arguments."""

    def install(correction):
        method = getattr(owner, name)

        def corrected(*args, **keywords):
            result = method(*args, **keywords)
            correction(*args, **keywords)
            return result

        setattr(owner, name, corrected)

    return install


@after(S3Response, "_bucket_response_put")
def keep_tags_of_new_bucket(response, request, bucket, query):
    if "<CreateBucketConfiguration" in str(response.body):
        settings = xmltodict.parse(response.body, force_list=["Tag"])["CreateBucketConfiguration"] or {}
        tags = (settings.get("Tags") or {}).get("Tag", [])
        if tags:
            response.backend.put_bucket_tagging(bucket, {tag["Key"]: tag.get("Value") or "" for tag in tags})


@after(MountTarget, "set_network_interface")
def name_mount_target(target, interface):
    interface.description = f"EFS mount target for {target.file_system_id} ({target.mount_target_id})"


@after(DBInstance, "__init__")
def give_database_its_own_id(instance, *args, **keywords):
    instance.dbi_resource_id = "db-" + uuid.uuid4().hex[:26].upper()


@after(Origin, "__init__")
def keep_access_control(origin, settings):
    origin.access_control = settings.get("OriginAccessControlId") or ""


# AWS omits the IDs of the certificates and policies that a distribution does not have.
for template in "GET_DISTRIBUTION_TEMPLATE", "GET_DISTRIBUTION_CONFIG_TEMPLATE":
    text = getattr(cloudfront, template).replace(
        "<OriginPath>", "<OriginAccessControlId>{{ origin.access_control }}</OriginAccessControlId><OriginPath>"
    )
    text = re.sub(r"<(\w+Id|\w+Arn)>\{\{(.*?)\}\}</\1>", r"{% if\2%}\g<0>{% endif %}", text)
    setattr(cloudfront, template, text)

# Without these fields the provider reads neither the subnet nor the address of a NAT gateway.
nat_gateways.DESCRIBE_NAT_GATEWAYS_RESPONSE = nat_gateways.DESCRIBE_NAT_GATEWAYS_RESPONSE.replace(
    "<state>", "<availabilityMode>zonal</availabilityMode><state>"
).replace("{% if address_set.allocationId %}", "<isPrimary>true</isPrimary>{% if address_set.allocationId %}")

main()
