//! `tcsat convert`. CASA and DIMACS join the encoder to a writer.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tcsat_encoder::{Condition, Encoding, Lit};
use tcsat_formats::write::{self, Feature, WriteError};
use tcsat_formats::{ModelFile, ModelFormat, ReadError};
use tcsat_model::{Cause, Model};

use crate::args::ConvertArgs;
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::output::Output;

const TARGETS: &str =
    "use .tcsat, .json, .xlsx, .pict, .acts, .model (CASA) or .dimacs, or name one with `--to`";

pub fn run(args: &ConvertArgs) -> Result<Outcome, Failure> {
    let file = args.reading.read(&args.model, None)?;
    let unknown = || {
        ReadError::new(format!("cannot tell what to write to {}", args.output.display()))
            .help(TARGETS)
    };
    let format = args.to.or_else(|| ModelFormat::for_path(&args.output)).ok_or_else(unknown)?;
    let model = if args.rules_only { file.model.clone().rules_only() } else { file.model.clone() };
    let encode = || {
        Encoding::new(Arc::new(model.clone()), &[])
            .map_err(|error| Failure::of_engine(error.into(), &file))
    };

    let mut paths = vec![args.output.clone()];
    let contents = match format {
        ModelFormat::Casa if args.output == Path::new("-") => {
            return Err(Failure::usage("a CASA model is two files, so `-o` must name one"));
        }
        ModelFormat::Casa => {
            paths.push(args.output.with_extension("constraints"));
            casa(&encode()?).map(|texts| texts.map(String::into_bytes).into())
        }
        ModelFormat::Dimacs => dimacs(&encode()?).map(|text| vec![text.into_bytes()]),
        _ => write::write_model(&model, format).ok_or_else(unknown)?.map(|bytes| vec![bytes]),
    };
    let contents = contents.map_err(|error| inexpressible(&error, &file))?;

    let mut protected: Vec<&Path> = file.paths.iter().map(PathBuf::as_path).collect();
    let mut outputs = Vec::new();
    for path in &paths {
        outputs.push(Output::prepare(Some(path), &protected)?);
        protected.push(path);
    }
    for (output, content) in outputs.iter().zip(contents) {
        if format == ModelFormat::Workbook {
            output.refuse_terminal()?;
        }
        output.write(|out| Ok(out.write_all(&content)?))?;
    }
    console::note(&notes(&file, &model, format));
    Ok(Outcome::Success)
}

fn inexpressible(error: &WriteError, file: &ModelFile) -> ReadError {
    let placed = match &error.origin {
        Some(origin) => file.source.error(origin.span.clone(), error.to_string()),
        None => file.error(None, error.to_string()),
    };
    placed.help(if error.is_droppable {
        "`--rules-only` leaves it out"
    } else {
        "change the model, or choose another format"
    })
}

/// What is given beside a model in that format, not in it.
fn notes(file: &ModelFile, model: &Model, format: ModelFormat) -> Vec<String> {
    let lacks_strength =
        [ModelFormat::Pict, ModelFormat::Acts, ModelFormat::Dimacs].contains(&format);
    let strength = model
        .cover
        .strength
        .filter(|&strength| lacks_strength && strength != model.parameters.len().min(2));
    let notes = [
        strength.map(|strength| format!("note: this format has no overall strength; ask for {strength} when you solve it")),
        (format == ModelFormat::Casa).then(|| "note: CASA has no names; parameters and values keep their order".to_owned()),
        file.tests.as_ref().map(|_| "note: the test set is a suite, and is left out; `tcsat solve` on the original gives it".to_owned()),
    ];
    notes.into_iter().flatten().collect()
}

fn casa(encoding: &Encoding) -> Result<[String; 2], WriteError> {
    let Encoding { model, layout, nogoods, .. } = encoding;
    write::refuse(
        model,
        &[
            Feature::Skips,
            Feature::InvalidValues,
            Feature::Expansions,
            Feature::Weights,
            Feature::Groups,
        ],
    )?;
    if let Some(formula) = encoding.formulas.first() {
        let origin = if let Cause::Rule(rule) = formula.cause {
            Some(&model.rule(rule).origin)
        } else {
            None
        };
        return Err(WriteError::new("a rule that is too large for clauses over values", origin));
    }
    // Many tools read only negated values, so a condition that is one value is written that way.
    let unmet = |&condition: &Condition| {
        let (inside, outside): (Vec<_>, Vec<_>) =
            layout.choices(condition.param).partition(|&c| nogoods.meets(condition, c));
        let (choices, chosen) = if inside.len() == 1 { (inside, false) } else { (outside, true) };
        choices.into_iter().map(move |choice| (choice.index(), chosen))
    };
    let mut clauses: Vec<Vec<_>> =
        nogoods.all().into_iter().map(|nogood| nogood.iter().flat_map(unmet).collect()).collect();
    // A rule that is false outright has no conditions, and so is in no nogood.
    if encoding.cnf.clauses().any(|(clause, _)| clause.is_empty()) {
        clauses.extend([vec![(0, true)], vec![(0, false)]]);
    }
    Ok(write::casa_text(model, &clauses))
}

fn dimacs(encoding: &Encoding) -> Result<String, WriteError> {
    let Encoding { model, layout, cnf, .. } = encoding;
    write::refuse(model, &[Feature::Expansions, Feature::Weights, Feature::Groups])?;
    let mut names = vec![None; cnf.variable_count()];
    for choice in layout.all_choices().filter(|&choice| encoding.lit(choice).is_positive()) {
        let parameter = model.parameter(layout.param(choice));
        let is_switch = layout.range(layout.param(choice)).len() == 2
            && parameter.values.iter().map(|v| v.name()).eq(["false", "true"]);
        names[encoding.lit(choice).variable()] = Some(match layout.value(choice) {
            _ if is_switch => parameter.name.clone(),
            Some(value) => format!("{}={}", parameter.name, parameter.value(value).name()),
            None => format!("skipped({})", parameter.name),
        });
    }
    let literal = |lit: &Lit| (lit.variable(), lit.is_positive());
    let mut clauses: Vec<Vec<_>> =
        cnf.clauses().map(|(clause, _)| clause.iter().map(literal).collect()).collect();
    // Some readers refuse an empty clause.
    if clauses.extract_if(.., |clause| clause.is_empty()).count() > 0 {
        clauses.extend([vec![(0, true)], vec![(0, false)]]);
    }
    Ok(write::dimacs_text(&names, &clauses))
}
