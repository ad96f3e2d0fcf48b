"$TERRAFORM" taint aws_route53_record.www
