import { IsOptional, IsString } from 'class-validator';

export class Unpaused {
  @IsString() by!: string;
}

export class Paused extends Unpaused {
  @IsOptional() @IsString() note?: string;
}

/** The one stream for what concerns every repository. */
export const instanceEvents = { 'instance.paused': Paused, 'instance.unpaused': Unpaused };
