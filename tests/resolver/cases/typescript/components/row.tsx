interface Props {
  label: string; // @label
}

function Row({ label }: Props) { // @row
  return <p>don't {label} or https://example.org</p>;
}

const p = 1;

export const page = <Row label="a" />;
//                   ^ def row!
//                       ^ def label!
export const plain = <p />;
//                    ^ def
