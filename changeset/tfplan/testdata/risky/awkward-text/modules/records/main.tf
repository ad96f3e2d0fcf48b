variable "zone" {}
variable "suffix" {}
variable "records" {}
resource "aws_route53_record" "this" {
  for_each       = { for k, v in var.records : "${k}${var.suffix}" => v }
  zone_id        = var.zone
  name           = each.value.name
  type           = each.value.type
  ttl            = 300
  records        = each.value.records
  set_identifier = try(each.value.id, null)
  dynamic "weighted_routing_policy" {
    for_each = can(each.value.id) ? [1] : []
    content { weight = 0 }
  }
}
