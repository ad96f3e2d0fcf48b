variable "token" {
  default   = "hunter2"
  sensitive = true
}

resource "aws_route53_record" "address" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "A"
  ttl     = 300
  records = [var.token]
}

resource "aws_route53_record" "name" {
  zone_id = "Z0000000EXAMPLE"
  name    = var.token
  type    = "CNAME"
  ttl     = 300
  records = ["a.example.net"]
}

resource "aws_route53_record" "beside" {
  zone_id = "Z0000000EXAMPLE"
  name    = var.token
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}
